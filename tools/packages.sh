#!/bin/sh
# The Debian and Ubuntu packages that the project needs.
#   packages.sh check             name what the build lacks; installs nothing
#   packages.sh install GROUP...  install what is missing of these groups
set -eu

group() {
    case $1 in
    build) echo build-essential pkg-config libyaml-dev zlib1g-dev libxxhash-dev libzstd-dev \
        libdeflate-dev libunistring-dev libuv1-dev libssl-dev ;;
    test) echo libcmocka-dev python3-pytest python3-pytest-xdist python3-yaml python3-zstandard \
        python3-jsonschema python3-pymysql python3-cryptography openssl ;;
    real) echo mariadb-server chromium chromium-driver python3-selenium ;;
    lint) echo clang clang-format clang-tidy python3-venv ;;
    *) echo "$1" ;;
    esac
}

check() {
    missing=
    command -v "${CC%% *}" >/dev/null || missing=" build-essential"
    command -v pkg-config >/dev/null || missing="$missing pkg-config"
    for pair in yaml-0.1:libyaml-dev zlib:zlib1g-dev libxxhash:libxxhash-dev libzstd:libzstd-dev \
        libdeflate:libdeflate-dev libuv:libuv1-dev openssl:libssl-dev; do
        pkg-config --exists "${pair%:*}" 2>/dev/null || missing="$missing ${pair#*:}"
    done
    echo '#include <unistr.h>' | $CC -E - >/dev/null 2>&1 || missing="$missing libunistring-dev"
    [ -z "$missing" ] && return
    echo "Missing packages:$missing" >&2
    echo "Install them, or run 'make quickstart' on Debian or Ubuntu." >&2
    exit 1
}

install() {
    if ! command -v dpkg-query >/dev/null; then
        echo "Not Debian or Ubuntu: install your system's equivalents of those in $0." >&2
        return
    fi
    missing=
    for package in $(for name in "$@"; do group "$name"; done); do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -z "$missing" ] && return
    echo "Installing:$missing"
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends $missing
}

action=$1
shift
CC=${CC:-cc}
case $action in
check | install) $action "$@" ;;
*) echo "usage: $0 check | install GROUP..." >&2 && exit 2 ;;
esac
