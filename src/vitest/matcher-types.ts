import type { expect } from 'vitest'
import type { Cases } from '../cases/case-set.js'
import type { AdversarialOptions } from '../checks/adversarial.js'
import type { VariantCall } from '../checks/check.js'
import type { DirOptions } from '../checks/dir.js'
import type { InvOptions } from '../checks/inv.js'
import type { MftOptions } from '../checks/mft.js'
import type { Model } from '../models/model.js'

// Vitest 4 and 5 give `Matchers` different type parameters, so the model's type is read from `this`.
type Of<M> = ReturnType<typeof expect<M>>

type InputOf<M> = M extends Model<infer I> ? I : M extends (input: infer I) => unknown ? I : never
type LabelsOf<M> = M extends Model<never, infer L> ? L : string

declare module 'vitest' {
  interface Matchers {
    /** Minimum functionality: each case gets the right answer. */
    mft<M>(
      this: Of<M>,
      cases: NoInfer<Cases<InputOf<M>>>,
      options?: NoInfer<MftOptions<InputOf<M>, LabelsOf<M>>>,
    ): Promise<void>
    /** Invariance: a change that should not matter leaves the answer as it was. */
    inv<M>(this: Of<M>, ...args: NoInfer<VariantCall<InputOf<M>, [options?: InvOptions<LabelsOf<M>>]>>): Promise<void>
    /** Directional: a change moves the answer only the way that it should. */
    dir<M>(this: Of<M>, ...args: NoInfer<VariantCall<InputOf<M>, [options: DirOptions<LabelsOf<M>>]>>): Promise<void>
    /** Adversarial: a search for small changes does not turn a right answer into a wrong one. */
    adversarial<M>(
      this: Of<M>,
      cases: NoInfer<Cases<InputOf<M>>>,
      options: NoInfer<AdversarialOptions<InputOf<M>>>,
    ): Promise<void>
  }
}
