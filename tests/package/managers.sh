#!/bin/sh
# The commands that the scripts give to dnf, pacman and apt. A stand-in replaces each of those.
# shellcheck disable=SC2016
. "$(dirname "$0")/../cli/support.sh"
scripts=$(dirname "$0")/../../scripts

# stand_in NAME BODY
stand_in() {
    printf '#!/bin/sh\nfor last; do :; done\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# A user who is not root has `installed`, and is offered `offered`.
new_system() {
    rm -rf bin
    mkdir bin
    for tool in awk cat grep tr env dirname nproc; do ln -s "$(command -v $tool)" bin; done
    printf '%s\n' make "$@" >offered
    echo make >installed
    stand_in id 'echo 1000'
    stand_in sudo 'echo "$*" >>asked'
}

# Prints what was run as root.
install() {
    : >asked
    PATH=$PWD/bin /bin/sh -euc '. "$0"; install_packages "$1"' "$scripts/packages.sh" "$1" 2>err.txt
    cat asked
}

wanted='make g++ libglfw3-dev libimgui-dev libcglm-dev'
{
    is_offered='grep -Fx -- "$last" offered'
    is_installed='grep -Fqx -- "$last" installed'
}

new_system gcc-c++ glfw-devel
stand_in dnf "$is_offered"
stand_in rpm "$is_installed"
same dnf "$(install "$wanted")" 'dnf install --assumeyes --quiet gcc-c++ glfw-devel'
cp offered installed
same "root where all that is offered is there" "$(install "$wanted")." .

new_system gcc glfw cglm
stand_in pacman "if [ \$1 = --deptest ]; then $is_installed; else $is_offered; fi"
same pacman "$(install "$wanted")" 'pacman --sync --needed --noconfirm gcc glfw cglm'

new_system g++ libcglm-dev
stand_in apt-get 'exit 1'
stand_in apt-cache "$is_offered"
stand_in dpkg-query "$is_installed && echo installed"
same apt "$(install "$wanted" | sed -n 's/.*install .*recommends //p')" 'g++ libcglm-dev'
rm bin/sudo
install "$wanted" || true
grep -q 'there is no sudo' err.txt || fail "without sudo: $(cat err.txt)"

# scripts/run opens the window in a session that has only Wayland.
new_system
rm -rf checkout
mkdir -p checkout/build
cp -r "$scripts" checkout
stand_in cmake true
stand_in pkg-config true
stand_in ../checkout/build/shoal 'echo "$1"'
opened() {
    env -i PATH="$PWD/bin" "$@" checkout/scripts/run 2>/dev/null | grep -Ex 'view|render'
}
same "on Wayland" "$(opened WAYLAND_DISPLAY=wayland-0)" view
same "on X11" "$(opened DISPLAY=:0)" view
same "with no display" "$(opened)" render
