local scratch = require "spec.files.scratch"
local session = require "spec.repl.session"
local tensa = require "tensa"

-- The manual's spec checks these pages' output as scripts, which is then the reference here.
for _, page in ipairs { "README.md", "docs/tutorial.md", "docs/coming-from.md" } do
  describe("the examples of " .. page, function()
    local at = scratch.each(before_each, after_each)
    local code = ""
    for block in assert(require("pl.file").read(page)):gmatch "```lua\n(.-)```" do
      code = code .. block
    end

    it("print the same piped or pasted into the REPL as in a script", function()
      at:write("script.lua", code)
      at:shell "mkdir -p photos/cat"
      require "tensa.image".save(at "photos/cat/1.png", tensa.ones({ 9, 9, 3 }, "uint8"))
      local expected, errors = at:tensa "script.lua"
      assert.equal("", errors)
      assert.matches("%S", expected)
      assert.same({ expected, "", 0 }, { session.pipe(at, code) })
      session.on_terminal(at, { session.enter(session.pasted(code), expected:sub(1, -2)) })
    end)
  end)
end
