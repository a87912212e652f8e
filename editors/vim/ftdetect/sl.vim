" Vim takes `*.sl` for S-Lang, so `setfiletype`, which yields to an earlier choice, would not do.
autocmd BufNewFile,BufRead *.sl,*.nzsl set filetype=sl
