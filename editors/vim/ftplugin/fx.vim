" Settings for fx scenes. `gggqG` formats one.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:///,:// commentstring=//\ %s
setlocal expandtab shiftwidth=4 softtabstop=4 autoindent
setlocal formatprg=fxc\ --fmt\ -
setlocal makeprg=fxc\ --check\ %:S
setlocal errorformat=%f:%l:%c:\ %t%*[a-z]:\ %m,%-G\ %.%#

let b:undo_ftplugin = 'setlocal comments< commentstring< expandtab< shiftwidth< softtabstop<'
      \ . ' autoindent< formatprg< makeprg< errorformat<'
