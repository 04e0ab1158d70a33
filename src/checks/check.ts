import type { Cases } from '../cases/case-set.js'
import type { GroupSet } from '../cases/groups.js'
import type { ModelLike } from '../models/model.js'
import type { Perturbation } from '../perturb/perturbation.js'
import { type AdversarialOptions, planAdversarial } from './adversarial.js'
import { type DirOptions, planDir } from './dir.js'
import { type InvOptions, planInv } from './inv.js'
import { type MftOptions, planMft } from './mft.js'
import type { Plan } from './plan.js'
import type { CheckKind, Result } from './result.js'
import { runCheck } from './run.js'

/** The checks without a test runner. Each returns its result, and throws only when it could not be judged. */
export interface Check {
  /** Minimum functionality: each case gets the right answer. */
  mft<I = string, L extends string = string>(
    model: ModelLike<I, L>,
    cases: Cases<NoInfer<I>>,
    options?: NoInfer<MftOptions<I, L>>,
  ): Promise<Result<I>>
  /** Invariance: a change that should not matter leaves the answer as it was. */
  inv<I = string, L extends string = string>(
    model: ModelLike<I, L>,
    ...args: NoInfer<VariantCall<I, [options?: InvOptions<L>]>>
  ): Promise<Result<I>>
  /** Directional: a change moves the answer only the way that it should. */
  dir<I = string, L extends string = string>(
    model: ModelLike<I, L>,
    ...args: NoInfer<VariantCall<I, [options: DirOptions<L>]>>
  ): Promise<Result<I>>
  /** Adversarial: a search for small changes does not turn a right answer into a wrong one. */
  adversarial<I = string>(
    model: ModelLike<I>,
    cases: Cases<NoInfer<I>>,
    options: NoInfer<AdversarialOptions<I>>,
  ): Promise<Result<I>>
}

export type VariantCall<I, Options extends unknown[]> =
  [cases: Cases<I>, perturbation: Perturbation<I>, ...Options] | [groups: GroupSet<I>, ...Options]

const planners = { mft: planMft, inv: planInv, dir: planDir, adversarial: planAdversarial }

/** The plan for a call of a check or a matcher, given the arguments after the model. */
export function planOf(kind: CheckKind, args: readonly unknown[]): Plan<unknown> {
  return (planners[kind] as (...args: readonly unknown[]) => Plan<unknown>)(...args)
}

function checkOf(kind: CheckKind): (model: ModelLike<unknown>, ...args: unknown[]) => Promise<Result> {
  return async (model, ...args) => (await runCheck(model, planOf(kind, args))).result
}

export const check = {
  mft: checkOf('mft'),
  inv: checkOf('inv'),
  dir: checkOf('dir'),
  adversarial: checkOf('adversarial'),
} as Check
