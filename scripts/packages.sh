# shellcheck shell=sh
# The Debian packages that Shoal needs, and their installation. Sourced by the other scripts.

# shellcheck disable=SC2034
{
    BUILD_PACKAGES="gcc libc6-dev make cmake pkg-config python3-glad libglfw3-dev libcglm-dev
        libstb-dev libmeshoptimizer-dev libimgui-dev libcjson-dev g++
        libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri"
    TEST_PACKAGES="libcmocka-dev mesa-vulkan-drivers xvfb xauth xdotool x11-apps netpbm
        ffmpeg python3-meshio locales bsdutils man-db dpkg-dev file git"
    LINT_PACKAGES="clang clang-format clang-tidy libomp-dev glslang-tools spirv-tools shellcheck flake8
        mypy"
}

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "Installing them takes root, and there is no sudo. Install them, then try again." >&2
        exit 1
    fi
}

# Prints a Debian package's name if what it provides cannot be found here.
name_if_absent() {
    case $1 in
    gcc) command -v cc ;;
    g++) command -v c++ ;;
    make | cmake | pkg-config | xauth | xdotool | clang-format | clang-tidy | shellcheck | \
        clang | ffmpeg | file | git | flake8 | mypy | python3)
        command -v "$1"
        ;;
    python3-glad) command -v glad ;;
    xvfb) command -v xvfb-run ;;
    x11-apps) command -v xwd ;;
    netpbm) command -v xwdtopnm ;;
    glslang-tools) command -v glslangValidator ;;
    spirv-tools) command -v spirv-dis ;;
    libglfw3-dev | libcglm-dev | libstb-dev | libimgui-dev | libcmocka-dev)
        library=${1#lib}
        pkg-config --exists "${library%-dev}"
        ;;
    libcjson-dev) pkg-config --exists libcjson ;;
    *) true ;; # Drivers and the C library: Shoal or the compiler says so if one is absent.
    esac >/dev/null 2>&1 || echo "$1"
}

# install_packages "NAME..." installs those that are missing, or without apt names them and exits.
install_packages() {
    missing=""
    if ! command -v apt-get >/dev/null; then
        for package in $1; do
            absent=$(name_if_absent "$package")
            missing="$missing${absent:+ $absent}"
        done
        [ -z "$missing" ] && return
        echo "Missing, by their Debian names:$missing" >&2
        echo "Install their equivalents with this system's package manager, then try again." >&2
        exit 1
    fi
    for package in $1; do
        is_installed "$package" || missing="$missing $package"
    done
    [ -z "$missing" ] && return
    echo "Installing:$missing" >&2
    as_root apt-get update -qq
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >&2
}
