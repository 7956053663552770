import { existsSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { notificationIconName, trayIconName } from '../../src/main/assets.ts'
import { noticeOfToast, notificationContent } from '../../src/main/notification-content.ts'
import { trayMenu, trayTooltip } from '../../src/main/tray-view.ts'
import { alarm } from '../alerts/alarm.ts'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, bash, prompt, turnFailed } from '../support/dsh-rows.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'

const ALARMS = ['dangerous', 'erroring', 'stuck', 'waiting', 'done']
const SOUNDS = { dangerous: true, blocked: true, done: true }

/** Sessions by project name, as the real monitor judges them. */
async function watching(sessions) {
  const home = scratchFolder()
  const { monitor, clock, pass } = await watchRoots([rootOf('dsh', home, false)])
  const logs = {}
  for (const [i, [project, rows]] of Object.entries(sessions).entries()) {
    await pass(1000)
    logs[project] = dshLog(home, { id: `session-${i}`, cwd: `/srv/${project}`, now: clock.now })
    logs[project].write(prompt('Fix it'), rows)
  }
  await pass()
  const input = (more = {}) => ({ snapshot: monitor.snapshot(), language: 'en', ...more })
  return { monitor, logs, pass, input }
}

const labels = (menu) => menu.flatMap((entry) => entry.label ?? [])

describe('icons', () => {
  it.each(['linux', 'darwin', 'win32'])(
    'has one for every state on %s, with and without problems and a snooze',
    (platform) => {
      const names = [...ALARMS, 'running', 'idle'].flatMap((state) =>
        [{}, { hasProblems: true }, { isSnoozed: true }, { hasProblems: true, isSnoozed: true }].map(
          (badges) => trayIconName(state, platform, badges),
        ),
      )
      const files = names.flatMap((name) => [name, name.replace('.png', '@2x.png')])
      expect(new Set(names).size).toBe(24)
      expect(
        [...files, ...ALARMS.map(notificationIconName)].filter((file) => !existsSync(`assets/${file}`)),
      ).toEqual([])
    },
  )
})

describe('tooltip and menu', () => {
  it('offer Open, Snooze, Settings and Quit with no session', async () => {
    const { input } = await watching({})
    expect(trayTooltip(input())).toBe('Nothing needs you')
    expect(labels(trayMenu(input()))).toEqual(['Nothing needs you', 'Open', 'Snooze', 'Settings…', 'Quit'])
  })

  it('put the most pressing session first, and stop naming one that has been seen', async () => {
    const { input, monitor } = await watching({
      risky: asksToRun('c', 'rm -rf src'),
      broke: turnFailed(),
      calm: [],
    })
    expect(trayTooltip(input())).toBe('risky wants to run a destructive command\n1 other needs you too')
    expect(labels(trayMenu(input())).slice(0, 3)).toEqual([
      'Dangerous · risky · Fix it',
      'Erroring · broke · Fix it',
      'Running · calm · Fix it',
    ])

    monitor.markSeen(monitor.snapshot().sessions.flatMap(({ episode }) => episode ?? []))
    expect(trayTooltip(input())).toBe('risky wants to run a destructive command')
  })

  it('stay the same while healthy sessions work and time passes', async () => {
    const { input, logs, pass } = await watching({ first: [], second: [] })
    const view = () => [trayTooltip(input()), trayMenu(input())]
    const before = view()
    await pass(70_000)
    logs.first.write(bash('c', 'npm test'))
    await pass()
    expect(view()).toEqual(before)
  })

  it('count the sessions past ten', async () => {
    const { input } = await watching(Object.fromEntries([...'abcdefghijkl'].map((name) => [name, []])))
    expect(labels(trayMenu(input()))[10]).toBe('2 more sessions…')
  })

  it.each(['en', 'zh', 'fr'])(
    'keep a problem within what Windows shows of a tooltip, in %s',
    async (language) => {
      const { input } = await watching({ ['long'.repeat(30)]: asksToRun('c', 'rm -rf src') })
      const snapshot = { ...input().snapshot, problems: [{ code: 'corrupt' }] }
      expect(trayTooltip({ snapshot, language }).slice(0, 127)).toMatch(/\nBeckon .*(problem|问题|problème)$/)
    },
  )
})

describe('notifications', () => {
  it.each([
    ['linux', { body: 'rm -rf a &amp;&amp; cat &lt;b\nFix it · DSH', urgency: 'critical' }],
    ['win32', { body: 'rm -rf a && cat <b\nFix it · DSH', timeoutType: 'never' }],
    ['darwin', { body: 'rm -rf a && cat <b', subtitle: 'Fix it · DSH' }],
  ])('escape markup only where it is read as such: %s', async (platform, expected) => {
    const { monitor } = await watching({ shop: asksToRun('c', 'rm -rf a && cat <b') })
    const [session] = monitor.snapshot().sessions
    expect(notificationContent({ kind: 'alarm', session }, 'en', platform, SOUNDS)).toMatchObject(expected)
  })

  it.each(['linux', 'darwin', 'win32'])(
    'sound different when dangerous, blocked and done, and each can be silent: %s',
    (platform) => {
      const soundsWith = (off) =>
        ['destructive', 'approval', 'handed-back'].map((reason) => {
          const notice = { kind: 'alarm', session: alarm('shop', reason) }
          const { silent, sound, toastXml } = notificationContent(notice, 'en', platform, {
            ...SOUNDS,
            ...off,
          })
          const name = sound ?? /<audio src="(.+?)"/.exec(toastXml)?.[1] ?? ''
          expect(silent).toBe(name === '')
          return name
        })
      const [dangerous, blocked, done] = soundsWith({})
      expect(new Set([dangerous, blocked, done, '']).size).toBe(4)
      expect(soundsWith({ dangerous: false })).toEqual(['', blocked, done])
      expect(soundsWith({ blocked: false })).toEqual([dangerous, '', done])
      expect(soundsWith({ done: false })).toEqual([dangerous, blocked, ''])
    },
  )

  it('keep a log’s text out of the markup of a Windows toast', () => {
    const session = alarm('r&d', 'handed-back', {
      evidence: { reply: '</text><audio silent="true"/>\uffff' },
    })
    const { toastXml } = notificationContent({ kind: 'alarm', session }, 'en', 'win32', SOUNDS)
    expect(toastXml).toContain('<text>r&amp;d ')
    expect(toastXml.match(/<audio|\uffff/g)).toEqual(['<audio'])
  })

  it('name their notice in the text that Windows hands back at a click', () => {
    const notice = { kind: 'alarm', id: 'dsh:a&b="项目" 1', session: alarm('shop', 'approval') }
    const { toastXml } = notificationContent(notice, 'en', 'win32', { ...SOUNDS, blocked: false })
    const launch = /^<toast launch="(.*?)"/.exec(toastXml)[1].replaceAll('&amp;', '&')
    expect(noticeOfToast(launch)).toBe(notice.id)
    expect(toastXml).toContain('<audio silent="true"/>')
  })

  it('escape a summary too', async () => {
    const { monitor } = await watching({ 'r&d': turnFailed(), shop: turnFailed() })
    const { sessions } = monitor.snapshot()
    expect(notificationContent({ kind: 'summary', sessions }, 'en', 'linux', SOUNDS)).toMatchObject({
      title: '2 sessions need you',
      body: 'shop · Erroring\nr&amp;d · Erroring',
    })
  })
})
