autocmd BufRead,BufNewFile *.fx set filetype=fx
