#compdef zsdl
# Completion of zsdl for zsh. In ~/.zshrc, after compinit: eval "$(zsdl completion zsh)"
_zsdl() {
  local -a answer choices
  local line name
  answer=("${(@f)$(zsdl __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
  if [[ $answer[1] == files ]]; then
    compset -P '--*='
    _files
    return
  fi
  for line in "${(@)answer[2,-1]}"; do
    name=${${line%%$'\t'*}//\\/\\\\}
    choices+=("${name//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}")
  done
  _describe zsdl choices
}
if [[ $funcstack[1] == _zsdl ]]; then
  _zsdl "$@"
else
  compdef _zsdl zsdl
fi
