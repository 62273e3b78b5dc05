# Completion of zsdl for bash. In ~/.bashrc: eval "$(zsdl completion bash)"
_zsdl() {
  local line=${COMP_LINE:0:COMP_POINT} words=() name first=1
  # Bash's own words are also split at = and :, which flags and ids hold.
  # shellcheck disable=SC2162
  read -a words <<<"$line"
  [[ $line == *[^\\][[:space:]] ]] && words+=("")
  local current=${words[${#words[@]} - 1]}
  local kept=${current%"${current##*[=:]}"}

  COMPREPLY=()
  while IFS=$'\t' read -r name _; do
    if ((first)); then
      first=0
      [[ $name == files ]] && compopt -o default 2>/dev/null
    else
      printf -v name %q "${name#"$kept"}"
      COMPREPLY+=("$name")
    fi
  done < <(zsdl __complete -- "${words[@]:1}" 2>/dev/null)
}
# Bash 3 has no compopt.
if type compopt >/dev/null 2>&1; then
  complete -F _zsdl zsdl
else
  complete -o default -F _zsdl zsdl
fi
