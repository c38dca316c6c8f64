# shellcheck shell=sh
# Files of any Debian release, from the mirror that this system uses, with nothing installed. Sourced
# after packages.sh.

# Prints nothing where apt has no Debian mirror.
debian_mirror() {
    command -v apt-get >/dev/null || return 0
    is_offered apt-get make || as_root apt-get update -qq >&2
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1
}

# apt_in FOLDER ARGUMENT... is apt-get, with all of its state in that folder.
apt_in() {
    state=$1
    shift
    apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/none" \
        -o Dir::State::Lists="$state/lists" -o Dir::State::status="$state/status" \
        -o Dir::Cache="$state/cache" -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=true "$@"
}

# apt_start FOLDER deb|deb-src RELEASE makes that state.
apt_start() {
    install_packages debian-archive-keyring
    mkdir -p "$1/lists/partial" "$1/cache/archives/partial" "$1/none"
    touch "$1/status"
    echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $3 main" \
        >"$1/sources.list"
    apt_in "$1" update
}
