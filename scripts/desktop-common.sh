# shellcheck shell=bash
# What scripts/virtual-desktop and scripts/wayland-desktop share. Each defines start_desktop.
#
# The command gets an empty HOME, a clean environment, loopback as its only network, a display and a
# session bus. scripts/install-test-packages installs the programs that this needs.
#
#   ELECTRON_OVERRIDE_DIST_PATH  The folder of the Electron to use. By default, the project's own.
#   DESKTOP_DIR                  A folder to keep. By default, a temporary one that is removed. It gets
#                                home/, desktop.log (what the desktop's programs printed) and
#                                notifications.log (the notification calls, from dbus-monitor).

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

require_command() {
  [ $# -gt 0 ] || fail "usage: scripts/${0##*/} COMMAND [ARGUMENT...]"
}

require_programs() {
  local program
  for program in unshare ip dbus-daemon "$@"; do
    command -v "$program" >/dev/null || fail "$program is missing. Run: sudo scripts/install-test-packages"
  done
}

# Electron fetches its binary on first use, which it could not do inside.
project_electron() {
  local package="${BASH_SOURCE[0]%/*/*}/node_modules/electron"
  [ -f "$package/path.txt" ] || node "$package/install.js" >&2 ||
    fail 'Electron could not be downloaded. Run npm ci, or set ELECTRON_OVERRIDE_DIST_PATH.'
  echo "$package/dist"
}

# Runs a command in namespaces of its own, so that nothing it starts outlives it.
isolate() {
  local electron namespaces=(--net --pid --fork --mount-proc --kill-child)
  [ "$EUID" -eq 0 ] || namespaces+=(--map-root-user)
  unshare "${namespaces[@]}" true || fail 'this system does not let you make namespaces. See CONTRIBUTING.md.'
  electron="${ELECTRON_OVERRIDE_DIST_PATH:-$(project_electron)}"
  if [ -z "${DESKTOP_DIR:-}" ]; then
    DESKTOP_DIR="$(mktemp -d)"
    trap 'rm -rf "$DESKTOP_DIR"' EXIT
  fi
  DESKTOP_DIR="$(readlink -m "$DESKTOP_DIR")"
  mkdir -p "$DESKTOP_DIR/home"
  # A shell stays as process 1, because Xvfb never tells process 1 that it is ready.
  unshare "${namespaces[@]}" \
    env -i PATH="$PATH" LANG=C.UTF-8 CI="${CI:-}" HOME="$DESKTOP_DIR/home" DESKTOP_DIR="$DESKTOP_DIR" \
    ELECTRON_OVERRIDE_DIST_PATH="$electron" NO_AT_BRIDGE=1 \
    sh -c '"$@"; exit $?' sh "$@"
}

start_session_bus() {
  local notifications="interface='org.freedesktop.Notifications'"
  DBUS_SESSION_BUS_ADDRESS="$(dbus-daemon --session --fork --print-address)"
  export DBUS_SESSION_BUS_ADDRESS
  dbus-monitor "$notifications,member='Notify'" "$notifications,member='CloseNotification'" \
    >"$DESKTOP_DIR/notifications.log" &
}

is_on_bus() {
  dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner "string:$1"
}

# wait_for NAME COMMAND...: repeats the command until it succeeds.
wait_for() {
  for _ in $(seq 300); do
    "${@:2}" >/dev/null 2>&1 && return
    sleep 0.1
  done
  cat "$DESKTOP_DIR/desktop.log" >&3
  fail "$1 did not start" 2>&3
}

run_on_desktop() {
  # Descriptor 3 still reaches the terminal while the desktop's output goes to its log.
  exec 3>&2
  ip link set lo up
  start_desktop >>"$DESKTOP_DIR/desktop.log" 2>&1
  wait_for 'the notification daemon' is_on_bus org.freedesktop.Notifications
  wait_for "the panel's tray" is_on_bus org.kde.StatusNotifierWatcher
  exec "$@" 3>&-
}
