import type { CAC } from 'cac'
import { ModelSpecsError } from '../core/errors.js'
import { counted, printable } from '../core/show.js'
import { distinctWords } from '../explain/sensitivity/occurrences.js'
import { placesOf, type Request } from '../explain/sensitivity/study/request.js'
import { type Flags, withFlagNames } from './data-flags.js'
import { progressBar } from './progress.js'
import { addSensitivityFlags, requestOf } from './sensitivity-flags.js'

const LISTED_WORDS = 50

const ACTIONS = { history: listHistory, frequencies: listFrequencies, clearCache }

export function registerSensitivity(cli: CAC): void {
  const command = cli.command(
    'sensitivity [data]',
    'Score which words move a model, on a data file, a folder with test.csv, or as a YAML file says',
  )
  addSensitivityFlags(command)
    .option('--history', 'List all the words scored so far')
    .option('--frequencies', `List how often the words occur, or else the ${LISTED_WORDS} commonest`)
    .option('--clear-cache', 'Remove cached predictions and variants, and keep all results')
    .example('model-specs sensitivity reviews.csv --model ./checkpoint --words great,awful,the')
    .example('model-specs sensitivity data --model ./checkpoint --model tfidf.joblib --ranking clinician.csv')
    .example('model-specs sensitivity config.yaml --history')
    .action(async (data: unknown, flags: Flags) => {
      const asked = Object.entries(ACTIONS).filter(([flag]) => flags[flag])
      if (asked.length > 1)
        throw new ModelSpecsError('Give one of --history, --frequencies and --clear-cache at a time.')
      const request = await requestOf(data?.toString(), flags)
      process.stdout.write(await withFlagNames(() => (asked[0]?.[1] ?? score)(request)))
    })
}

async function score(request: Request): Promise<string> {
  const { runStudy } = await import('../explain/sensitivity/study/study.js')
  const { studyText } = await import('../explain/sensitivity/study/text.js')
  const bar = progressBar('Scoring words')
  return studyText(await runStudy(request, bar.update).finally(bar.end))
}

async function listHistory(request: Request): Promise<string> {
  const { allHistories } = await import('../explain/sensitivity/study/history.js')
  const { historyText } = await import('../explain/sensitivity/study/text.js')
  const { midDir } = placesOf(request)
  const histories = await allHistories(midDir)
  return histories.length > 0 ? historyText(histories) : `No word has been scored in ${printable(midDir)}.\n`
}

async function listFrequencies(request: Request): Promise<string> {
  const { readCorpus } = await import('../explain/sensitivity/study/corpus.js')
  const { allFrequencies, frequencyOf } = await import('../explain/sensitivity/study/tables.js')
  const { frequencyText } = await import('../explain/sensitivity/study/text.js')
  const { words, frequent, columns } = request
  const corpus = await readCorpus(placesOf(request), columns)
  if (words) return frequencyText(distinctWords(words).map((word) => frequencyOf(corpus, word)))
  return frequencyText(allFrequencies(corpus).slice(0, frequent ?? LISTED_WORDS))
}

async function clearCache(request: Request): Promise<string> {
  const { clearWorkingFiles } = await import('../explain/sensitivity/study/working-files.js')
  const { midDir } = placesOf(request)
  const { predictions, files } = await clearWorkingFiles(midDir)
  return `Removed ${counted(predictions, 'prediction')} and ${counted(files, 'file')} of texts from ${printable(midDir)}. The results stay.\n`
}
