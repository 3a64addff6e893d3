# Sourced by the other scripts. `prepare_environment [EXTRAS]` makes .venv ready, and is instant
# once it is.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$project/.venv

prepare_environment() {
    local extras=${1:-} version python
    if [[ ! -x $venv/bin/python ]]; then
        version=$(<"$project/.python-version")
        if ! python=$(command -v "python$version"); then
            echo "Lookalike needs Python $version, but python$version is not on the PATH." >&2
            exit 1
        fi
        "$python" -m venv --clear "$venv"
    fi
    local stamp=$venv/installed$extras wanted
    wanted="$project $(cat "$project/pyproject.toml" "$project/constraints.txt" | cksum)"
    if [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]]; then
        echo "Installing Lookalike and its libraries into $venv" >&2
        (cd "$project" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --constraint constraints.txt --editable ".${extras:+[$extras]}") >&2
        echo "$wanted" >"$stamp"
    fi
}
