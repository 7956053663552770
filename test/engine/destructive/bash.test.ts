import { describe } from 'vitest'
import { destructive, harmless } from './check.ts'

describe('compound commands', () => {
  destructive(String.raw`
    for d in a b; do rm -rf "$d"; done
    while read -r d; do rm -rf "$d"; done < list
    case $1 in clean) git clean -fdx;; esac
    clean() { rm -rf "$1"; }; clean build
    trap 'rm -rf build' EXIT
    [[ -n $(git reset --hard) ]]
    echo $(( $(rm -rf build) + 1 ))
    x=$\{y:-$(rm -rf build)}
    cat <<EOF⏎$(rm -rf build)⏎EOF
    ! time rm -rf build &
    CMD="rm -rf build"; $CMD
    r''m -r"f" build
    $'rm' -rf build
    $(which rm) -rf build
    rm build -rf
    git \⏎ reset --hard
    echo ´echo \´rm -rf build\´´
    >log 2>&1 rm -rf build
  `)
  harmless(String.raw`
    clean() { rm -rf build; }
    ls # rm -rf build
    alias nuke='rm -rf build'
    CMD="rm -rf build"; echo "$CMD"
    cat <<'EOF'⏎$(rm -rf build)⏎EOF
    cat <<EOF⏎\$(rm -rf build) \´rm -rf build\´⏎EOF
    echo "\$(rm -rf build)"
    echo rm -rf build
    words=(rm -rf build)
    case $1 in rm) echo -rf;; esac
    :(){ :|:& };:
    echo "unclosed; rm -rf build
    constructor; __proto__ x; git toString
  `)
})

describe('wrappers', () => {
  destructive(String.raw`
    sudo -u www -H rm -rf /srv/x
    doas -u root rm -rf /srv/x
    env -i -u A B=1 rm -rf x
    env -S 'rm -rf x'
    timeout -s KILL 5s git clean -fd
    ionice -c3 nice -5 stdbuf -oL rm -rf x
    flock /var/lock/x -c 'rm -rf x'
    busybox rm -rf x
    npx -y rimraf@5 dist
    pnpm exec prisma migrate reset
    uv run --with x python -c "import shutil; shutil.rmtree('x')"
    watch -n 5 'rm -rf x'
    eval "rm -rf x"
    su - postgres -c 'dropdb shop'
    bash -euo pipefail -c 'rm -rf x'
    bash -lc 'cd a && git reset --hard'
    bash -c -- 'rm -rf x'
    sh -c 'rm -rf "$1"' _ build
    ssh -p 22 -i key host -t sudo rm -rf /srv/x
    ssh host <<EOF⏎rm -rf /srv/x⏎EOF
    ssh host 'bash -s' <<EOF⏎rm -rf /srv/x⏎EOF
    docker exec -it -u root db psql -c 'DROP TABLE a'
    docker compose -f a.yml exec -T db dropdb shop
    docker run --rm -v /srv:/data alpine rm -rf /data/x
    kubectl -n a exec web -c app -- rm -rf /data
    wsl -d Ubuntu -- rm -rf /srv/x
    git submodule foreach --recursive git reset --hard
    echo 'rm -rf x' | sudo sh
    printf '%s\n' ls 'rm -rf x' | bash
    cat <<EOF | bash⏎rm -rf x⏎EOF
    bash <<< 'rm -rf x'
    source <(echo 'rm -rf x')
    echo cm0gLXJmIHg= | base64 -d | sh
    git branch | grep old | xargs git branch -D
    fd -e log -x rm
    tmux new -d -s a 'rm -rf x'
    sudo k3s kubectl delete ns a
  `)
  harmless(String.raw`
    command -v rm -rf
    sudo -l rm -rf /
    sudo -u rm ls -rf x
    timeout 5 echo rm -rf x
    bash -n -c 'rm -rf x'
    bash script.sh 'rm -rf x'
    bash -c 'echo "$1"' _ 'rm -rf x'
    echo 'rm -rf x' | bash script.sh
    echo 'rm -rf x' | bash -c cat
    echo 'rm -rf x' > a.sh | sh -n
    ssh host 'cat > notes' <<EOF⏎rm -rf /srv/x⏎EOF
    ssh host "grep 'rm -rf' log"
    docker run --rm alpine echo rm -rf /
    docker exec web grep rm -r /etc
    xargs echo rm -rf
    find . -exec echo rm -rf {} \;
    find . -exec grep -l -delete {} +
    parallel --dry-run rm -rf ::: a
    parallel echo ::: rm -rf a
    npm rm -rf left-pad
    yarn rm -r x
  `)
})

describe('interpreters', () => {
  destructive(`
    python3.12 -Bc "import os; os.system('rm -rf x')"
    python -c "import subprocess; subprocess.run(['git', 'reset', '--hard'], check=True)"
    python -c "__import__('os').system('rm -rf x')"
    python - <<'PY'⏎from shutil import rmtree⏎target = "/srv/x"⏎rmtree(target)⏎PY
    python -c "import sqlite3; sqlite3.connect('a.db').execute('DROP TABLE a')"
    node -e "require('fs').rmSync('dist', { recursive: true, force: true })"
    node -e "require('child_process').execSync('rm -rf x')"
    node -e "require('child_process').spawnSync('rm', ['-rf', 'x'], { stdio: 'inherit' })"
    bun -e "fs.promises.rm('dist', {recursive: true})"
    deno eval "Deno.removeSync('dist', { recursive: true })"
    ruby -e '´rm -rf x´'
    ruby -rfileutils -e 'FileUtils.rm_r "x"'
    perl -MFile::Path -e 'rmtree("x")'
    python -c "import subprocess as s; cmd = ['rm', '-rf', 'x']; s.call(cmd)"
    perl -e 'system "rm", "-rf", "x"'
    php -r 'shell_exec("rm -rf x");'
    awk 'BEGIN { system("rm -rf x") }'
  `)
  harmless(String.raw`
    python -c "print('shutil.rmtree(x)')"
    python -c "import os; print('os.system(\"rm -rf x\")')"
    python -c "import shutil; print(shutil.rmtree)"
    python - <<'PY'⏎# shutil.rmtree('x')⏎doc = """⏎shutil.rmtree('x')⏎"""⏎PY
    python -c "import shutil; shutil.rmtree('/tmp/x')"
    python -c "import shutil, tempfile; d = tempfile.mkdtemp(); shutil.rmtree(d)"
    python -c "import os, tempfile; d = tempfile.mkdtemp(); os.system(f'rm -rf {d}')"
    python -c "import subprocess; subprocess.run(['grep', 'rm -rf', 'x'])"
    python -c "import sqlite3; sqlite3.connect(':memory:').execute('DROP TABLE a')"
    python tool.py <<'PY'⏎shutil.rmtree('x')⏎PY
    node -e "require('fs').rmSync('a.txt')"
    node -e "console.log(/rm/.exec('rm -rf x'))"
    node -e "fs.rmSync(path.join(os.tmpdir(), 'x'), { recursive: true })"
    node -e 'console.log(´execSync("rm -rf x")´)'
    perl -pi -e 's/system("rm -rf x")/die/' a.pl
    ruby -e 'puts %q(system "rm -rf x")'
    awk '/rm -rf/ { print }' log
  `)
})
