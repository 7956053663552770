export type TroubleKind =
  | 'noKey'
  | 'keyRefused'
  | 'redirected'
  | 'noModel'
  | 'refused'
  | 'budget'
  | 'busy'
  | 'unreachable'
  | 'badAnswer'
  | 'cutOff'

export interface SidecarWords {
  trouble: Record<TroubleKind, string>
  note: {
    label: string
    fork: string
    unsure: string
    because(reason: string): string
    chose(chosen: string, alternative: string): string
    next(call: string, intent: string): string
    anchor(position: number): string
    hitRate(hit: string, baseline: string, count: number): string
  }
  offer: {
    question: string
    sends(host: string): string
    costAtDeepSeek(tokens: string, flash: string, pro: string): string
    costElsewhere(tokens: string): string
    accept: string
    decline: string
  }
  settings: {
    heading: string
    intro: string
    provider: string
    turnOn: string
    isOn(tokens: string): string
    isOff: string
  }
  preview: { nothing(name: string): string; modelUnsure: string; muted: string; notSent: string }
  estimate: {
    noWork: string
    basis(sessions: string, hours: string): string
    requests(count: string): string
    input(tokens: string): string
    output(tokens: string): string
  }
}
