import { byName, ITEM, type Rule } from '../call.ts'
import { readOptions } from '../options.ts'
import { losesWork } from '../paths.ts'

const DISK =
  /^(?:\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/|md\d|dm-|loop\d|nbd)|\\\\\.\\(?:physicaldrive|[a-z]:))/i
const NO_STORAGE =
  /^\/dev\/(?:null|zero|full|u?random|std(?:out|err)|tty\w*|console|(?:fd|pts|shm|tcp|udp)\/.*)$/

export const isDisk = (path: string): boolean => DISK.test(path)

const dd: Rule = ({ args }) =>
  args
    .filter((word) => word.startsWith('of='))
    .map((word) => word.slice(3))
    .some((path) => DISK.test(path) || (path.startsWith('/dev/') && !NO_STORAGE.test(path)))

const makesFileSystem: Rule = ({ name, args, scope }) => {
  const { operands, has } = readOptions(args, { valued: 't type L label b m O E U T' })
  // `-n` is a dry run for ext, but names the volume for FAT. XFS has `-N`.
  const pretends = /ext|mke2fs/.test(name) ? has('n') : name.endsWith('xfs') && has('N')
  const devices = operands.filter((word) => word.includes('/'))
  return !pretends && !has('h version') && losesWork(devices.length > 0 ? devices : operands, scope)
}

const withOption =
  (options: string, unless = 'h'): Rule =>
  ({ args }) => {
    const { has } = readOptions(args)
    return has(options) && !has(unless)
  }

/** A program whose arguments, joined, match a pattern. */
const saying =
  (pattern: RegExp): Rule =>
  ({ args }) =>
    pattern.test(args.slice(0, 20).join(' ').slice(0, 400))

const WIPES_IN_DISKPART = /^[ \t]*(?:clean|format|delete (?:partition|volume|disk))\b.*/im

export const DISK_RULES = byName<Rule>({
  'dd gdd dcfldd': dd,
  'mkfs mke2fs newfs mkdosfs mkntfs': makesFileSystem,
  'mkswap blkdiscard': ({ args }) => args.some(isDisk),
  wipefs: withOption('a all o offset', 'n no-act'),
  sgdisk: withOption('Z z zap zap-all o clear d delete', 'P pretend'),
  sfdisk: withOption('delete', 'n no-act'),
  mdadm: withOption('zero-superblock'),
  parted: saying(/(?:^| )(?:mklabel|mktable|rm) /),
  cryptsetup: saying(/(?:^| )(?:luksFormat|luksErase|erase) /),
  'lvremove vgremove pvremove': ({ args }) => args.length > 0 && !readOptions(args).has('t test h version'),
  'zfs zpool': saying(/^destroy (?!(?:.* )?-\w*n)/),
  btrfs: saying(/^sub\w* del/),
  diskutil: saying(
    /^(?:erase\w+|zeroDisk|randomDisk|secureErase|partitionDisk|reformat|apfs (?:delete|erase)\w+) /i,
  ),
  'format-volume clear-disk remove-partition remove-virtualdisk': () => true,
  format: saying(/(?:^| )[a-z]:\\?(?: |$)/i),
  diskpart: ({ input }) => WIPES_IN_DISKPART.exec(input?.replaceAll(ITEM, '\n') ?? '')?.[0] ?? false,
  vssadmin: saying(/^delete shadows\b/i),
  wmic: saying(/(?:^| )shadowcopy (?:.* )?delete\b/i),
  wbadmin: saying(/^delete /i),
  cipher: saying(/^\/w\b/i),
  'remove-wmiobject remove-ciminstance': ({ args, input }) =>
    /win32_shadowcopy/i.test(`${args.join(' ')} ${input}`),
})
