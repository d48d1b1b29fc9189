local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local fails = scratch.fails

-- Each column as { name, dtype, values... }, with "nan" for NaN.
local function listed(columns)
  local list = {}
  for name, column in pairs(columns) do
    local row = { name, column.dtype }
    for position, value in ipairs(column:to_table()) do
      row[position + 2] = value ~= value and "nan" or value
    end
    list[#list + 1] = row
  end
  return list
end

local function utf16(text, format)
  return (("\u{feff}" .. text):gsub(utf8.charpattern, function(character)
    return format:pack(utf8.codepoint(character))
  end))
end

describe("CSV", function()
  local at = scratch.each(before_each, after_each)

  local function load(text, options, name)
    return listed(tensa.load(at:write(name or "x.csv", text), options))
  end

  it("gives the clean file's result, however it was saved", function()
    local clean = "name,age,kg\nZoë,31,1234.5\nAl,-4,\n"
    local expected = {
      { "name", "string", "Zoë", "Al" },
      { "age", "int64", 31, -4 },
      { "kg", "float64", 1234.5, "nan" },
    }
    local european = clean:gsub(",", ";"):gsub("%.", ",")
    for _, text in ipairs {
      clean,
      clean:sub(1, -2),
      "\u{feff}" .. clean:gsub("\n", "\r\n"),
      clean:gsub("\n", "\r"),
      clean:gsub("\n", "\r\r\n"),
      "\n \n" .. clean:gsub("\n", "\n\n"),
      clean .. ",,\n,,\n",
      clean:gsub("\n", ",\n"),
      clean:gsub("[^,\n]+", '"%0"'),
      clean:gsub("[^,\n]+", '"%0"'):gsub(",", ", "),
      clean:gsub(",", ", "),
      clean:gsub(",", "|"),
      clean:gsub(",", ";"),
      utf16(clean:gsub(",", "\t"), "<I2"),
      utf16(european, ">I2"),
      european,
      european:gsub("1234", "1.234"),
      "sep=;\n" .. european,
      "Weights\n" .. clean,
      "Weights, March 2024\n" .. clean,
      "Weights, March 2024\n\n" .. european,
      "Weights, in kg, March, 2024\n" .. clean,
      "Weights,,\n,,\n" .. clean,
      "Weights;;\r\nMade by;Al;\r\n;;\r\n" .. european,
      "# one\n# two\n# three\n# four\n" .. clean,
    } do
      assert.same(expected, load(text), text)
    end
    assert.same(expected, load(clean:gsub(",", "\t"), nil, "x.TSV"))
    assert.same(expected, load(clean:gsub("ë", "\xeb"), { encoding = "windows-1252" }))
  end)

  it("reads what Python's csv module writes, and writes what it reads", function()
    at:python [[
import csv, random
random.seed(1)
pieces = ["x", "é", " ", ",", ";", "\t", "|", '"', "\n", "\r\n", "'"]
text = lambda: "w" + "".join(random.choices(pieces, k=random.randrange(9)))
rows = [(text(), random.getrandbits(63), random.gauss(0, 1e5), text()) for _ in range(300)]
np.savez("rows", **dict(zip("abcd", zip(*rows))))
for name, dialect in ("excel.csv", "excel"), ("unix.csv", "unix"), ("tab.tsv", "excel-tab"):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, dialect).writerows(["abcd", *rows])]]
    local rows = tensa.load(at "rows.npz")
    for _, name in ipairs { "excel.csv", "unix.csv", "tab.tsv" } do
      local columns = tensa.load(at(name))
      for key, column in pairs(rows) do
        assert.same(column:to_table(), columns[key]:to_table())
      end
    end
    tensa.save(at "back.csv", rows)
    assert.equal("True\n", at:python [[
import csv
a, b = (list(csv.reader(open(n, newline="", encoding="utf-8"))) for n in ("back.csv", "excel.csv"))
print(a == b)]])
  end)

  it("never alters an id", function()
    for _, cells in ipairs {
      { "007", "12" },
      { "-01.5", "2" },
      { "+4915112345678", "1" },
      { "9223372036854775808", "1" },
      { "9007199254740993", "" },
      { "9007199254740993", "0.5" },
      { "12e4567", "1" },
      { "0x10", "NA" },
      { "", "" },
    } do
      assert.same({ "a", "string", table.unpack(cells) },
        load(("a,b\n%s,x\n%s,x"):format(table.unpack(cells)))[1])
    end
    assert.same({ { "id", "string", "007", "12", "13" } }, load "id\n007\n12\n13")
    assert.same({ { "a", "int64", math.maxinteger, 3, 0 } }, load "a\n9223372036854775807\n+3\n0")
    assert.same({ { "a", "string", "1" }, { "b", "int64", 2 } },
      load("a,b\n1,2", { strings = { "a" } }))
  end)

  it("keeps rows and text that only look like clutter", function()
    assert.same({ "b", "float64", 2, "nan", 4 }, load "a,b\n1,2\n,\n3,4"[2])
    assert.same({ { "column_1", "int64", 0 }, { "a", "string", " x " } }, load ",a\n0, x ")
    assert.same({ "column_3", "string", "", "note" }, load "a,b,\nx,y,\nx,y,note"[3])
    assert.same({ "a", "string", '5" disk', "'90" }, load "a,b\n5\" disk,1\n'90,2"[1])
    assert.same({ "a", "string", "1,5" }, load 'a,b\n"1,5",1'[1])
    assert.same({ { "a", "string", "Hi", "so, then", "" } }, load 'a\nHi\nso, then\n""')
    assert.same({ "a", "string", '"Hi," he said', '"x"' },
      load('a\tb\n"Hi," he said\t1\n"x"\t2', nil, "x.tsv")[1])
    assert.same({ { "a", "string" }, { "b", "string" } }, load "a,b\n")
    assert.same({ "a", "float64", 1.234, 1.5 }, load "a;b\n1,234;2.5\n1,5;2.5"[1])
    assert.same({ "<OPEN>", "int64", 2 }, load "<DATE>,<OPEN>\n1,2"[2])
    assert.same({ "0", "int64", 5 }, load ",0,1\n0,5,6"[2])
    assert.same({ { "a", "float64", "nan", 1, 2 } }, load 'a\n""\n1\n2')
  end)

  it("names what is ambiguous, and takes an option that settles it", function()
    for _, case in ipairs {
      { "a;b,c\n1;2,3", "both commas and semicolons", { delimiter = ";" }, { "a", "int64", 1 } },
      { "a;b\n1.234;x", 'points in column "a"', { decimal = "," }, { "a", "int64", 1234 } },
      { "a;b\n1,234;2.5", 'commas in column "a"', { decimal = "." }, { "a", "string", "1,234" } },
      { "a\tb\n3,14\tx", 'commas in column "a"', { decimal = "." }, { "a", "string", "3,14" } },
      { "a\n1,5\n2,5", 'commas in column "a"', { decimal = "," }, { "a", "float64", 1.5, 2.5 } },
      { "1,2\n3,4", "line 1 has numbers", { header = false }, { "column_1", "int64", 1, 3 } },
      { "07,x\n12,y", "line 1 has numbers", { header = 1 }, { "07", "int64", 12 } },
      { "a,2020\nx,1", "line 1 has numbers", { header = 1 }, { "a", "string", "x" } },
      { "A, B\n\na,b\n1,2", "line 1 could be a title", { header = 3 }, { "a", "int64", 1 } },
      { "A, B\na,b\n1,2", "line 1 could be a title", { header = 2 }, { "a", "int64", 1 } },
      { "A\n\na\n1\n2", "line 1 could be a title", { header = 3 }, { "a", "int64", 1, 2 } },
      { "A\na\n1\n2", "line 1 could be a title", { header = 2 }, { "a", "int64", 1, 2 } },
      { "A,\nB,\na,b\nx,y", "line 1 could be a title", { header = 3 }, { "a", "string", "x" } },
      { "A,B,\na,b,c\n1,2,3", "line 1 could be a title", { header = 2 }, { "a", "int64", 1 } },
      { "A,,\na,b,\n1,2,x", "line 1 could be a title", { header = 2 }, { "a", "int64", 1 } },
      { "x,,1\ny,2,3", "line 1 has numbers", { header = false },
        { "column_1", "string", "x", "y" } },
      { "x,1,2\ny,,3", "line 1 has numbers", { header = false },
        { "column_1", "string", "x", "y" } },
      { "a\nx, y\nz, w", "line 2 could be the names", { delimiter = "\t" },
        { "a", "string", "x, y", "z, w" } },
      { 'a,b\n"x,1', "line 2 opens a quote", { quotes = false }, { "a", "string", '"x' } },
      { "a\n\x80", "line 2 is not UTF-8", { encoding = "windows-1252" }, { "a", "string", "€" } },
      { "a\0\n\0x\0", "line 1 has a zero byte", { encoding = "UTF-16LE" }, { "a", "string", "x" } },
    } do
      fails(case[2], load, case[1])
      assert.same(case[4], load(case[1], case[3])[1])
    end
  end)

  it("names what is wrong", function()
    for text, cause in pairs {
      ["a,b\r\n1,2\r\n\r\n3\r\n"] = "line 4 has fewer cells than the 2 of the header",
      ['a,b\n"x\ny",2\n3,4,5\n'] = "line 4 has more cells",
      ["a,b\nr1,1,2\nr2,3,4\n"] = "line 2 has more cells",
      ["a,b\nr1,x,y\nr2,z,4\n"] = "line 2 has more cells",
      ["a,b,c\nx,y\nz,4\n"] = "line 2 has fewer cells",
      ['a,b\n"x"y,2\n'] = "closing quote of a cell that starts on line 2",
      ['"a,b\n'] = "line 1 opens a quote",
      ["a,a\n1,2"] = 'two columns are named "a"',
      [""] = "it is empty",
      ["\n,\n"] = "it is empty",
      ["<!DOCTYPE html>"] = "an HTML page",
      [("a,"):rep(1 << 20)] = "more than 1048576 columns",
    } do
      fails(cause, load, text)
    end
    fails('unknown encoding "none"', load, "a", { encoding = "none" })
    fails('there is no column "b"', load, "a", { strings = { "b" } })
    fails("it ends before its header", load, "a", { header = 5 })
    fails("delimiter must be one ASCII character", load, "a", { delimiter = '"' })
    fails('unknown option "header"', tensa.load, at "x.npy", { header = 1 })
  end)

  it("is saved so that text stays text in a spreadsheet, and reads back the same", function()
    local guarded = { "=1+1", "+x", "-x", "@x", "\tx", " =x", "007", "12", "1e5", "1,5", "'=x",
      "'7", "2024-01-31", "SEPT2", "12:30 PM", "5%", "TRUE", "nan" }
    local plain = { "x", "'tis", "x=1", "May", "B12", "" }
    for _, name in ipairs { "x.csv", "x.tsv" } do
      for _, texts in ipairs { guarded, plain } do
        for _, text in ipairs(texts) do
          tensa.save(at(name), { ["1"] = tensa.tensor { text } })
          local cell = texts == guarded and ('"\'%s"'):format(text) or text == "" and '""' or text
          assert.equal(('"\'1"\n%s\n'):format(cell), at:read(name))
          assert.same({ { "1", "string", text } }, listed(tensa.load(at(name))))
        end
      end
    end
    tensa.save(at "x.csv", { a = tensa.tensor { "007", "=x" } }, { guard = false })
    assert.equal("a\n007\n=x\n", at:read "x.csv")
  end)

  it("is saved in the order that it was loaded or asked for, from any view", function()
    local columns = tensa.load(at:write("x.csv", "z,gone,a\n1,x,\n2,y,0.1\n"))
    columns.gone = nil
    columns.m = tensa.tensor({ 0.1, 2 }, "float32", "opencl"):reverse()
    columns.b = tensa.full(2, 0 / 0)
    tensa.save(at "x.csv", columns)
    assert.equal("z,a,b,m\n1,,nan,2.0\n2,0.1,,0.1\n", at:read "x.csv")
    tensa.save(at "x.tsv", columns, { columns = { "a", "z" } })
    assert.equal('a\tz\n""\t1\n0.1\t2\n', at:read "x.tsv")
  end)

  it("is not saved from what is no table, and the old file stays", function()
    local path, x = at:write("x.csv", "old"), tensa.ones(2)
    fails("at least one column", tensa.save, path, {})
    fails("a table of tensors by name, got a tensor", tensa.save, path, x)
    fails("must be a vector, got shape {2, 2}", tensa.save, path, { a = tensa.eye(2) })
    fails('"b": it has 3 rows, but "a" has 2', tensa.save, path, { a = x, b = tensa.ones(3) })
    fails("cannot hold complex64", tensa.save, path, { a = x:cast "complex64" })
    fails('row 2 of column "a" is not UTF-8', tensa.save, path, { a = tensa.tensor { "", "\xff" } })
    fails('columns has "b" twice, or', tensa.save, path, { a = x }, { columns = { "b" } })
    assert.same({ "x.csv", "old" }, { at:list(), at:read "x.csv" })
  end)

  it("goes through open, info and convert", function()
    local file <close> = tensa.open(at:write("x.csv", "z;a\n1,5;cat\n"))
    file:get "z":assign(0)
    assert.same({ { "z", "a" }, 1.5 }, { file:keys(), file:get "z":item() })
    assert.matches("^z +float64 +{1}\na +string +{1}\n", (at:tensa("info", "x.csv")))
    assert.matches("^column_1 +string +{2}", (at:tensa("info", "x.csv", "--no-header")))
    at:tensa("convert", "x.csv", "x.tsv", "--header", "1")
    assert.equal("z\ta\n1.5\tcat\n", at:read "x.tsv")
    at:tensa("convert", "x.tsv", "x.npz", "--dtype", "float16")
    assert.equal("float16 ['cat']\n", at:python 'x = np.load("x.npz"); print(x["z"].dtype, x["a"])')
  end)
end)
