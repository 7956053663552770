import type { SidecarWords } from '../notes/words.ts'

export const en: SidecarWords = {
  trouble: {
    noKey: 'No usable key is saved in the settings or set in the environment',
    keyRefused: 'The key was refused',
    redirected:
      'The endpoint redirects, and Beckon does not follow. Put the final address in sidecar.baseUrl',
    noModel: 'Name a model in sidecar.model',
    refused: 'The request was refused. Beckon tries again in 10 min',
    budget: 'Today’s token budget is used up. Notes resume at midnight',
    busy: 'The endpoint is busy or failing. Beckon will try again',
    unreachable: 'The endpoint does not answer. Beckon will try again',
    badAnswer: 'The model’s answers are not in the form asked for. Try another model',
    cutOff:
      'The model’s answer was cut off at the token limit. Raise sidecar.maxTokens, or choose a model that does not reason first',
  },
  note: {
    label: 'Note',
    fork: 'Fork',
    unsure: 'Low confidence',
    because: (reason) => `Why: ${reason}`,
    chose: (chosen, alternative) => `Chose: ${chosen}. Not: ${alternative}`,
    next: (call, intent) => `Next: ${call}${intent && ` (${intent})`}`,
    anchor: (position) => `Evidence ${position}`,
    hitRate: (hit, baseline, count) =>
      `The model’s last ${count === 1 ? 'prediction' : `${count} predictions`} scored ${hit}. Always guessing the previous call scored ${baseline}.`,
  },
  offer: {
    question: 'Add notes from a second model?',
    sends: (host) => `Sends your prompt, recent commands and some reasoning to ${host}, keys masked.`,
    costAtDeepSeek: (tokens, flash, pro) =>
      `Up to about ${flash} a day (${pro} with Pro), for ${tokens} tokens.`,
    costElsewhere: (tokens) => `Up to ${tokens} tokens a day, at that server’s price, if it has one.`,
    accept: 'Set up…',
    decline: 'No thanks',
  },
  settings: {
    heading: 'Sidecar model',
    intro:
      'A second model notes what each session is doing, why, and what comes next. It never changes a verdict.',
    provider: 'Provider',
    turnOn: 'Turn on',
    isOn: (tokens) => `On. Tokens used today: ${tokens}.`,
    isOff: 'Off. Nothing is sent.',
  },
  preview: {
    nothing: (name) => `${name} has no prompt or call that could be sent.`,
    modelUnsure: 'sidecar.model is not set, so the model depends on what the endpoint serves.',
    muted: 'This project is muted, so no request is ever made for it.',
    notSent: 'Nothing was sent.',
  },
  estimate: {
    noWork: 'These logs hold no working time to estimate from.',
    basis: (sessions, hours) => `Sessions: ${sessions}. Working hours: ${hours}. Per 8 working hours:`,
    requests: (count) => `${count} requests`,
    input: (tokens) => `about ${tokens} input tokens`,
    output: (tokens) => `at most ${tokens} output tokens`,
  },
}
