" Syntax of fx scenes. It names no operator, so it does not go stale as the library grows.
if exists('b:current_syntax')
  finish
endif

syntax match fxCall /\<\h\w*\ze(/
syntax match fxType /\<\u\w*\>/
syntax match fxType /\<\%(bool\|u\=int\|float\|[biu]\=vec[234]\|mat[234]\|color\|string\)\>/
syntax match fxNode /^\h\w*\ze\s*=\%([^=>]\|$\)/
syntax match fxKeyword /\<\%(version\|import\|param\|fn\|const\|let\|var\|if\|else\|for\|in\)\>/
syntax match fxKeyword /\<\%(break\|continue\|return\|yield\)\>/
syntax match fxKeyword /\<\%(private\|record\|componentwise\|modifier\|fixed\|uniform\)\ze\s\+\h/
syntax match fxConstant /\<\%(true\|false\|none\)\>/
syntax match fxLabel /\<\h\w*\ze:/
syntax match fxMember /\%(\w\|[])]\)\@1<=\.\h\w*/
syntax match fxChoice /\%(\w\|[]).]\)\@1<!\.\h\w*/
syntax match fxNumber /\%(\<\d[0-9_]*\%(\.\.\@![0-9_]*\)\=\|[0-9.]\@1<!\.\d[0-9_]*\)\%([eE][-+]\=\d\+\)\=\%(ms\|s\|deg\|[uU]\)\=\w\@!/
syntax match fxNumber /\<0[xX][0-9a-fA-F_]\+[uU]\=\>/
syntax match fxColor /#\x\{6}\%(\x\x\)\=\>/
syntax match fxEscape /\\["\\nt]/ contained
syntax region fxString start=/"/ skip=/\\./ end=/"\|$/ contains=fxEscape
syntax match fxImport /\<import\s\+\%(std\%(\.\h\w*\)*\|"\%([^"\\]\|\\.\)*"\)\%(\s\+as\>\)\=/ contains=fxKeyword,fxString,fxModule,fxAs
syntax match fxModule /\<std\%(\.\h\w*\)*/ contained
syntax match fxAs /\s\@1<=as\>/ contained
syntax match fxComment "//.*" contains=@Spell
syntax match fxDoc "///\%([^/].*\)\=$" contains=@Spell

highlight default link fxCall Function
highlight default link fxType Type
highlight default link fxNode Identifier
highlight default link fxKeyword Keyword
highlight default link fxAs Keyword
highlight default link fxModule Include
highlight default link fxConstant Boolean
highlight default link fxLabel Label
highlight default link fxChoice Constant
highlight default link fxNumber Number
highlight default link fxColor Number
highlight default link fxEscape SpecialChar
highlight default link fxString String
highlight default link fxComment Comment
highlight default link fxDoc SpecialComment

let b:current_syntax = 'fx'
