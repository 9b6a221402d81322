-- Opens a file, waits for its finding, hovers, applies the first fix, and writes down what it saw.
local seen, patience = {}, tonumber(vim.env.HUNG) * 1000

local function wait(condition)
  assert(vim.wait(patience, condition, 10), "waited in vain")
end

local function run()
  if vim.lsp.config then
    dofile(vim.env.SETUP) -- the manual's lines
    vim.cmd("edit notes.tex")
  else
    vim.cmd("edit notes.tex")
    vim.lsp.buf_attach_client(0, vim.lsp.start_client({ cmd = { "symlearn", "lsp" }, root_dir = vim.fn.getcwd() }))
  end
  wait(function() return #vim.diagnostic.get(0) > 0 end)
  local found = vim.diagnostic.get(0)[1]
  local line = vim.api.nvim_buf_get_lines(0, found.lnum, found.lnum + 1, true)[1]
  seen.underlined, seen.message = line:sub(found.col + 1, found.end_col), found.message

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.hover()
  wait(function() return #vim.api.nvim_list_wins() > 1 end)
  seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]), 0, -1, true)

  vim.ui.select = function(items, options, choose)
    seen.fixes = vim.tbl_map(options.format_item, items)
    choose(items[1], 1)
  end
  vim.lsp.buf.code_action()
  wait(function() return seen.fixes and #vim.diagnostic.get(0) == 0 end)
  seen.mended = vim.api.nvim_buf_get_lines(0, found.lnum, found.lnum + 1, true)[1]

  vim.api.nvim_buf_set_lines(0, -1, -1, true, { [[Hence \[ 2 + 2 = 5. \] ]] })
  wait(function() return #vim.diagnostic.get(0) > 0 end)
  seen.typed = vim.diagnostic.get(0)[1].lnum + 1
end

local _, problem = pcall(run)
seen.problem = problem
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
