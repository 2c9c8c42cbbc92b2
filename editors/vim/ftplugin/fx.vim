" Settings for fx scenes. :make checks one, and :FxFormat formats it.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:///,:// commentstring=//\ %s
setlocal expandtab shiftwidth=4 softtabstop=4 autoindent
setlocal makeprg=fxc\ --check\ %:S
setlocal errorformat=%f:%l:%c:\ %t%*[a-z]:\ %m,%-G\ %.%#

" A plain filter would replace a scene that does not parse with its errors.
function! s:Format() abort
  let lines = systemlist('fxc --fmt -', getline(1, '$'))
  if v:shell_error
    echo join(lines, "\n")
  elseif lines !=# getline(1, '$')
    call setline(1, lines)
    call deletebufline('%', len(lines) + 1, '$')
  endif
endfunction
command! -buffer FxFormat call s:Format()

let b:undo_ftplugin = 'setlocal comments< commentstring< expandtab< shiftwidth< softtabstop<'
      \ . ' autoindent< makeprg< errorformat< | delcommand FxFormat'
