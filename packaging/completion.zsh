#compdef smemlint
# Zsh completion. Options and checks are asked of the program itself.

if [[ $words[CURRENT-1] == explain ]]; then
  compadd -- ${${(f)"$($words[1] explain)"}%% *}
else
  _arguments '*:path:_files' -- \
    '*=FORMAT*:format:(text json sarif gitlab github)' \
    '*=LEVEL*:level:(note warning error never)' \
    '*=WHEN*:when:(auto always never)'
fi
