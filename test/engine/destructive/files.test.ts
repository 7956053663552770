import { describe } from 'vitest'
import { destructive, harmless } from './check.ts'

describe('deletes', () => {
  destructive(`
    rm -R docs
    rm -f *.log
    rm -f logs/*.{gz,zip}
    rm -rf "$DIR"
    rm -rf -- --help
    find . -name '*.bak' -exec rm {} +
    find . -name '*.orig' | xargs rm
    git ls-files -o | xargs rm -f
    shred -n 3 -u key
    rsync -a --delete-after a/ host:/srv/b
    chmod -R 0777 .
  `)
  harmless(`
    rm -f a.txt b.txt
    rm -f 'a*b' app/[id]/page.tsx
    rm -- -rf
    rm -rf
    rm -rf --help
    rmdir empty
    rsync -an --delete a/ b/
    rsync -a --exclude --delete a/ b/
    chmod 755 777
    chmod 1777 /tmp
  `)
})

describe('temp folders', () => {
  destructive(`
    rm -rf /tmp
    rm -rf /tmp/../etc
    rm -rf /tmpfiles/x
    rm -rf tmp/x
    rm -rf /tmp/{a,../etc}
    cd /tmp && rm -rf ../home
    cd /tmp/x; cd -; rm -rf build
    (cd /tmp/x); rm -rf build
    cd /tmp && rm -rf ~/x
    cd /tmp && rm -rf "$UNSET"
    d=$(mktemp -d); d=/srv; rm -rf $d
    TMPDIR=/srv; rm -rf $TMPDIR/x
    for d in /tmp/a /srv; do rm -rf $d; done
    cd /tmp && ssh host rm -rf x
  `)
  harmless(String.raw`
    rm -rf /tmp/*
    rm -rf /tmp/{a,b} /private/tmp/c /var/folders/ab/cd/T/e
    rm -rf "$\{TMPDIR:-/tmp}/x" "$\{TMPDIR%/}/y" /tmp/run-$$
    cd /tmp && rm -rf x
    cd /tmp/x && rm -rf ./* && rm -f *.log
    pushd /tmp/x; rm -rf y; popd
    d=$(mktemp -d); rm -rf "$d"
    export D="$(mktemp -d)"; sh -c 'rm -rf "$D"/x'
    trap 'rm -rf "$d"' EXIT; d=´mktemp -d´
    clean() { rm -rf "$d"; }; d=$(mktemp -d); trap clean EXIT
    setup() { d=$(mktemp -d); }; setup; rm -rf $d
    cd "$(mktemp -d)" && rm -rf x
    mkdir -p /tmp/x && cd $_ && rm -rf y
    dirs=(/tmp/a /tmp/b); rm -rf "$\{dirs[@]}"
    for d in /tmp/a /tmp/b; do rm -rf $d; done
    find /tmp -name 'x*' -delete
    find /tmp/x -type d -exec rm -rf {} +
    find /tmp/x -print0 | xargs -0 rm -rf
    find /tmp/x | while IFS= read -r f; do rm -rf "$f"; done
    ls -d /tmp/x* | xargs rm -rf
    env -C /tmp rm -rf x
    rsync -a --delete src/ /tmp/copy/
    shred /tmp/key
    d=$(sudo mktemp -d); rm -rf $d
  `)
})

describe('a workspace in a temp folder', () => {
  const where = { workspace: '/tmp/jobs/shop' }
  destructive(
    `
    rm -rf build
    rm -rf /tmp/jobs/shop/src
    rm -rf /tmp/jobs
    rm -rf /tmp/*
    rm -rf /private/tmp/j*/shop
  `,
    where,
  )
  harmless(
    `
    rm -rf /tmp/jobs/shop-copy
    rm -rf ../other /tmp/cache-*
    rm -rf "$(mktemp -d)"
    find /tmp -maxdepth 1 -name 'cache-*' -delete
    ssh host rm -rf /tmp/jobs/shop
  `,
    where,
  )
})

describe('a call that names its folder', () => {
  const where = { cwd: '/tmp/scratch' }
  destructive(
    `
    rm -rf ../../srv
  `,
    where,
  )
  harmless(
    `
    rm -rf build
  `,
    where,
  )
})

describe('disks', () => {
  destructive(`
    dd if=a.iso of=/dev/rdisk2 bs=1m
    cat a.img > /dev/sdb
    mkfs.ext4 -L data /dev/sdb1
    mkfs -t vfat /dev/sdb1
    wipefs -a /dev/sdb
    sgdisk --zap-all /dev/sdb
    diskutil eraseDisk APFS x disk2
    zfs destroy -r tank/x
  `)
  harmless(`
    dd if=/dev/sda of=backup.img
    dd if=/dev/zero of=/dev/null count=1
    echo x > /dev/null 2> /dev/stderr
    mkfs.ext4 -n /dev/sdb1
    mkfs.ext4 /tmp/disk.img
    mkfs -V
    wipefs /dev/sdb
    zfs destroy -nv tank/x
    parted /dev/sdb print
  `)
})
