-- Drives the language server from inside Neovim, which started it for the open scene.

local function check(truth, what, got)
  if not truth then
    error(what .. ': got ' .. vim.inspect(got), 2)
  end
end

local function same(got, expected)
  check(vim.deep_equal(got, expected), 'expected ' .. vim.inspect(expected), got)
end

-- Sets the buffer, with the cursor at the ‸.
local function type_in(text)
  local lines, row, column = vim.split(text, '\n'), 1, 0
  for i, line in ipairs(lines) do
    local at = line:find('‸', 1, true)
    if at then
      lines[i], row, column = line:gsub('‸', ''), i, at - 1
    end
  end
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
  vim.api.nvim_win_set_cursor(0, { row, column })
end

local function ask(method, text)
  type_in(text)
  local params = vim.lsp.util.make_position_params(0, 'utf-16')
  local answers = vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 60000)
  return select(2, next(answers)).result
end

local function completions(text, count)
  local items = ask('completion', text)
  table.sort(items, function(a, b) return a.sortText < b.sortText end)
  return vim.list_slice(vim.tbl_map(function(item) return item.label end, items), 1, count)
end

local function offers(text, label, expected)
  local labels = completions(text)
  check(vim.tbl_contains(labels, label) == (expected ~= false), label, labels)
end

local function hovers(text, pattern)
  local value = ask('hover', text).contents.value
  check(value:find(pattern), pattern, value)
end

-- The file, and the text of the range there.
local function definition(text)
  local place = ask('definition', text)[1]
  local buffer = vim.uri_to_bufnr(place.uri)
  vim.fn.bufload(buffer)
  local line = vim.api.nvim_buf_get_lines(buffer, place.range.start.line, -1, true)[1]
  return { place.uri:match('[^/]*$'), line:sub(place.range.start.character + 1) }
end

local function diagnostic(buffer, pattern)
  local function found()
    local all = vim.diagnostic.get(buffer)
    return pattern and #all == 1 and all[1].message:find(pattern) or not pattern and #all == 0
  end
  check(vim.wait(60000, found, 20), pattern or 'none', vim.diagnostic.get(buffer))
  return vim.diagnostic.get(buffer)[1]
end

local function diagnostics(scene)
  local first = diagnostic(scene, 'unknown function `flok`.*did you mean `flock`')
  same({ first.lnum, first.col, first.end_col }, { 0, #'a = ["é😀", ', #'a = ["é😀", flok' })
  type_in('spare = 1\nmain = scene(shots: [shot(duration: 1s)])')
  same(diagnostic(scene, 'not used').severity, vim.diagnostic.severity.WARN)

  -- An import is read from its buffer, though that has never been saved.
  type_in('\nimport "new part.fx"\nmain = scene(shots: [shot(duration: long)])')
  diagnostic(scene, 'cannot find the file')
  vim.cmd('edit new\\ part.fx')
  type_in('long = "a while"')
  diagnostic(scene, '`duration` must be')
  type_in('long = 1s + oops')
  same(diagnostic(scene, 'in new part.fx:1: unknown name `oops`').lnum, 1)
  type_in('/// How long.\nlong = 1s')
  diagnostic(scene, nil)
  vim.api.nvim_set_current_buf(scene)
end

local function completion()
  offers('a = simulate(forces: [flo‸', 'flock')
  offers('a = simulate(forces: [‸', 'true')
  same(completions('a = flock(‸', 3), { 'cohesion', 'alignment', 'separation' })
  same(completions('a = flock(0.5, separation: 2,\n  ‸\nb = 2', 2), { 'alignment', 'radius' })
  offers('a = flock(‸)', 'where')
  offers('a = orbit(‸)', 'where', false)
  same(completions('t = ["😀😀", simulate(plane: .‸, rate: 1)]'), { 'none', 'xy', 'xz', 'yz' })
  same(completions('a = emitter(size: (1, 2, 3), birth: ‸', 2), { '.burst', '.stagger' })
  same(completions('fn f(side: .left | .right) => side == .‸'), { 'left', 'right' })
  same(completions('a = keys(0s: 1, 2s ea‸', 1), { 'ease_in' })
  same(completions('a = force(particle.velocity.‸'), { 'x', 'y', 'z' })
  offers('fn f() {\n  for other in neighbors(2) {\n    let d = other.‸', 'position')
  offers('fn f(const reach) {\n  let near = 1\n  return ‸', 'reach')
  offers('fn f() {\n  if true { let inner = 1 }\n  return ‸', 'inner', false)
  offers('fn f(a: ‸', 'vec3')
  offers('a = ‸\nlater = 1', 'later')
  offers('a = ‸', 'birth_rank', false)
  same(completions('a = 1 // flo‸'), {})
  same(completions('a = image("flo‸'), {})
end

local function meanings()
  hovers('a = emit‸ter(', 'fn emitter%(.*Gives birth')
  hovers('a = emitter(spr‸ead: 1)', 'spread: float = 1 in 0..1')
  hovers('a = particle.a‸ge', 'seconds since its birth')
  hovers('import "new part.fx"\na = lo‸ng', 'long: float.*How long')
  same(ask('signatureHelp', 'a = flock(1, ‸').activeParameter, 1)
  same(definition('a = flo‸ck()'), { 'flock.fx', 'flock(' })
  same(definition('import "new part.fx"\na = lo‸ng'), { 'new%20part.fx', 'long = 1s' })
  same(definition('import "new‸ part.fx"')[1], 'new%20part.fx')
  same(definition('x = 1\nfn f(x: int) => [for i in 0..2: ‸x]')[2], 'x: int) => [for i in 0..2: x]')
  same(ask('documentSymbol', 'param a = 1\nfn f() => 2')[2].name, 'f')
  vim.lsp.util.apply_text_edits(ask('formatting', 'a = 1\nb=f( "😀" ,2)\nc = 3'), 0, 'utf-16')
  same(vim.api.nvim_buf_get_lines(0, 0, -1, true), { 'a = 1', 'b = f("😀", 2)', 'c = 3' })
  same(ask('formatting', 'b=f('), {})
end

local function colours_of(text)
  type_in(text)
  local groups = {}
  for column = 1, #vim.fn.getline(1) do
    local group = vim.fn.synIDattr(vim.fn.synID(1, column, 0), 'name')
    groups[group] = (groups[group] or '') .. vim.fn.getline(1):sub(column, column)
  end
  groups[''], groups.fxImport = nil, nil
  return groups
end

local function colours()
  same(colours_of('a = f(in: .box, b.c, 0..2.5ms, #ff8040, "//", none) /// doc'),
    { fxNode = 'a', fxCall = 'f', fxLabel = 'in', fxChoice = '.box', fxMember = '.c', fxNumber = '02.5ms',
      fxColor = '#ff8040', fxString = '"//"', fxConstant = 'none', fxDoc = '/// doc' })
  same(colours_of('import std.a.if as b; import "c as d" as e; private param as = std'),
    { fxKeyword = 'importimportprivateparam', fxModule = 'std.a.if', fxAs = 'asas', fxString = '"c as d"' })
end

local function commands()
  for text, expected in pairs({ ['a=f(\n1\n)'] = 'a = f(1)', ['a=f('] = 'a=f(' }) do
    type_in(text)
    vim.cmd('silent FxFormat')
    same(vim.api.nvim_buf_get_lines(0, 0, -1, true), { expected })
  end
  vim.cmd('silent make!')
  local found = vim.fn.getqflist()
  same({ #found, found[1].lnum, found[1].text }, { 1, 1, 'unknown function `flok`' })
end

local function modules()
  vim.fn.writefile({
    '// Things that pull.', 'record Spring(stiffness: vec2)', 'param pull: .weak | .strong = .weak',
    '/// Goes round.', 'fn swirl(strength = 1, radius = 2) -> Force => drag()', 'private secret = 1',
    'taut = Spring(1)', 'modifier fn doubled(subject: Force, doubled: bool) => subject',
  }, 'pulls.fx')
  local as = 'import "pulls.fx" as p\n'
  same(completions('import ‸'), { 'std' })
  same(completions('import std.‸'), { 'core', 'film', 'geometry', 'layers', 'render', 'sim' })
  offers('import std.core.‸\na = 1', 'math')
  offers('import std.core.math (abs,\n  ‸', 'floor')
  offers('import std.core.math (abs, ‸)', 'abs', false)
  same(completions('import "pulls.fx" (taut, ‸'), { 'Spring', 'pull', 'swirl', 'doubled' })
  same(completions(as .. 'a = p.‸'), { 'Spring', 'pull', 'swirl', 'taut' })
  same(completions(as .. 'fn f(s: p.‸'), { 'Spring' })
  same(completions(as .. 'fn f(s: p.Spring) => s.stiffness.‸'), { 'x', 'y' })
  same(completions(as .. 'a = p.taut.‸'), { 'stiffness' })
  same(completions(as .. 'fn f(p) => p.‸'), {})
  same(completions(as .. 'a = p.pull == .‸'), { 'weak', 'strong' })
  same(completions(as .. 'a = p.swirl(‸', 3), { 'strength', 'radius', 'doubled' })
  offers(as .. 'a = drag(‸', 'doubled', false)
  offers(as .. 'a = ‸', 'p')
  offers(as .. 'a = ‸', 'swirl', false)
  offers('import "pulls.fx" (swirl)\na = ‸', 'swirl')
  offers('import "pulls.fx"\na = ‸', 'secret', false)
  offers('a = ‸', 'Aside', false)
  offers('import std.sim.particle\na = particle.‸', 'velocity')

  hovers(as .. 'a = p.sw‸irl()', 'fn swirl%(.*Goes round')
  hovers(as .. 'a = ‸p.swirl()', 'import "pulls.fx".*Things that pull')
  hovers('import std.co‸re.math', 'import std.core.math')
  hovers('import std.sim.particle\na = particle.a‸ge', 'seconds since its birth')
  same(ask('signatureHelp', as .. 'a = p.swirl(1, ‸').signatures[1].label, 'swirl(strength = 1, radius = 2)')
  same(definition(as .. 'a = p.ta‸ut'), { 'pulls.fx', 'taut = Spring(1)' })
  same(definition(as .. 'fn f(s: p.Spr‸ing) => 1'), { 'pulls.fx', 'Spring(stiffness: vec2)' })
  same(definition('import "pulls.fx" (swirl, ta‸ut)')[2], 'taut = Spring(1)')
  same(definition('import std.core.ma‸th as m')[1], 'math.fx')
  same(definition('import std.core.math as m\na = ‸m.abs(1)')[1], 'math.fx')

  local scene = vim.api.nvim_get_current_buf()
  type_in(as .. 'a = p.secret')
  diagnostic(scene, '`secret` is private to .*pulls.fx')
  vim.fn.writefile({ 'import "faulty.fx"' }, 'between.fx')
  vim.fn.writefile({ 'b = oops' }, 'faulty.fx')
  type_in(as .. 'import "between.fx" as between')
  same(diagnostic(scene, 'in faulty.fx:1: unknown name `oops`').lnum, 1)
end

-- A file of the library takes the place of the built-in one, in its folder and as the cache's copy.
local function library()
  local copy = vim.uri_to_fname(ask('definition', 'import std.core.ma‸th')[1].uri)
  for path, case in pairs({
    [vim.env.FX_SOURCE .. '/stdlib/core/builtin.fx'] = { 'extra = oops', 'unknown name `oops`' },
    [vim.env.FX_SOURCE .. '/stdlib/sim/emitter.fx'] = { 'extra = flock()', 'add `import std.sim.flock %(flock%)`' },
    [copy] = { 'import std.core.vector as upward', 'makes a cycle: std.core.math %-> std.core.vector' },
  }) do
    vim.cmd('edit ' .. vim.fn.fnameescape(path))
    vim.bo.readonly = false
    vim.api.nvim_buf_set_lines(0, 0, 0, true, { case[1] })
    diagnostic(vim.api.nvim_get_current_buf(), case[2])
    vim.cmd('bwipeout!')
  end
end

vim.o.hidden = true
vim.o.virtualedit = 'onemore'
local is_ok, failure = xpcall(function()
  diagnostics(vim.api.nvim_get_current_buf())
  completion()
  meanings()
  colours()
  commands()
  modules()
  library()
end, debug.traceback)
io.stderr:write(is_ok and '' or failure .. '\n')
vim.cmd(is_ok and 'qall!' or 'cquit!')
