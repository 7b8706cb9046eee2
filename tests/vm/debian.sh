# Sourced by the scripts beside it: Debian root folders, built once and cached.

cache=${XDG_CACHE_HOME:-~/.cache}/sketchd-tests
python=.venv/bin/python

# Wheels are fetched by this machine's Python, so the guest's must be of the same version.
python_version=$($python -c 'import sys; print("%d.%d" % sys.version_info[:2])')
case $python_version in
    3.11) suite=bookworm ;;
    3.13) suite=trixie ;;
    *) echo "no Debian release has Python $python_version: make .venv with 3.11 or 3.13" >&2; exit 1 ;;
esac

# debian_root MMDEBSTRAP_OPTION... prints the path of a root folder built with those options.
debian_root() {
    local root mirror
    root=$cache/$suite-$(echo "$*" | sha256sum | cut -c1-12)
    if [ ! -d "$root" ]; then
        # shellcheck disable=SC2016  # apt expands it
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | head -n1)
        if [ -z "$mirror" ]; then
            echo "apt knows no Debian mirror: this needs a Debian machine, after apt-get update" >&2
            return 1
        fi
        mkdir -p "$cache"
        rm -rf --one-file-system "$root.partial"
        mmdebstrap --aptopt='Acquire::Retries "5"' "$@" "$suite" "$root.partial" "deb $mirror $suite main" \
            >"$root.log" 2>&1 || { tail -n 30 "$root.log" >&2; return 1; }
        mv "$root.partial" "$root"
    fi
    echo "$root"
}
