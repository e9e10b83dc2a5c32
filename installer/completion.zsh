#compdef headgate
compadd -- ${(f)"$(headgate completions-after ${${words[2,CURRENT-1]}:#-*} 2>/dev/null)"} || _files
