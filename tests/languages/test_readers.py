"""The calls that each reader finds. `?` is an unknown part, and `+` one that is not empty."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dcg
from dcg.errors import DcgError
from dcg.languages import read_calls
from dcg.packs.library import languages

PYTHON = [
    ("import shutil as s; s.rmtree('a')", "shutil.rmtree", ["a"]),
    ("from shutil import rmtree as r\nr(path='a')", "shutil.rmtree", ["--path=a"]),
    ("from shutil import *\nrmtree('a')", "shutil.rmtree", ["a"]),
    ("getattr(__import__('shutil'), 'rm' + 'tree')('a')", "shutil.rmtree", ["a"]),
    ("print('f(1)')  # f(2)\n'''f(3)'''", "f", []),
    ("d = 'a'; d = 'b'; f(d)", "f", ["b"]),
    ("d = 'a'\nif x: d = 'b'\nf(d)", "f", ["a", "b"]),
    ("d = 'a'\nif x:\n d = 'b'\n f(d)", "f", ["b"]),
    ("d = 'a'\nwhile x:\n f(d)\n d = 'b'", "f", ["a", "b"]),
    (
        "for d in ['a', 'b']: f(f'{d}/x', '%s-%d' % (1, 2), '{}{k}'.format(3, k=4))",
        "f",
        ["a/x 1-2 34", "b/x 1-2 34"],
    ),
    ("[f(d) for d in ('a', 'b')]; list(map(f, ['c']))", "f", ["a", "b", "c"]),
    ("f(os.path.join('/tmp', '/etc', 'x'), os.environ['HOME'], os.getenv('X'))", "f", ["/etc/x ~ ?"]),
    ("from pathlib import Path\n(Path.home() / 'a').unlink()", "pathlib.Path.unlink", ["~/a"]),
    ("from pathlib import Path\nf(Path(__file__).resolve().parents[1] / 'a')", "f", ["/p/a"]),
    ("f(pathlib.Path.cwd().parent, os.path.dirname(os.path.abspath('a/b')))", "f", ["/ /w/a"]),
    ("f(tempfile.mkdtemp()); f(tempfile.mkdtemp(dir='a'))", "f", ["/tmp/tmpXXXXXX", "a/tmpXXXXXX"]),
    ("with tempfile.TemporaryDirectory() as t: f(t + '/a')", "f", ["/tmp/tmpXXXXXX/a"]),
    ("def sh(c, k='x'): f(c, k)\nsh('a'); sh('b', k='y')", "f", ["a x", "b y"]),
    ("def never(p='a'): f(p)", "f", ["a", "?"]),
    ("def sh(*a): f(['git', *a])\ndef main(): sh('x', 'y')", "f", ["git x y"]),
    ("d = 'a'\ndef g(): d = 'b'\ndef h():\n global d; d = 'c'\ng(); h(); f(d)", "f", ["a", "c"]),
    (
        "class T:\n def up(self): self.d = tempfile.mkdtemp()\n def down(self): f(self.d)",
        "f",
        ["/tmp/tmpXXXXXX"],
    ),
    (
        "c = ['git']; c += ['a']; c.append('b'); f(c, cwd='x', shell=True)",
        "f",
        ["git a b --cwd=x --shell=true"],
    ),
    ("f(' '.join(['a', shlex.quote('b c')]), 'd e'.split())", "f", ["a 'b c' d e"]),
    ("f(sys.argv[1], sys.argv[2:], sys.argv[3], os.environ.get('OUT', 'a'))", "f", ["one two ? out"]),
    ("old = os.getcwd(); os.chdir('a'); f(old, os.getcwd())", "f", ["/w /w/a"]),
    ("connect().users.delete_many({})", "*.users.delete_many", ["{}"]),
    ("for n in os.listdir('a'): f('a/' + n)", "f", ["a/*"]),
    ("for n in os.listdir('a'):\n if n.endswith('.o'): f('a/' + n)", "f", ["a/*.o"]),
    ("for p in pathlib.Path('.').rglob('__pycache__'): f(p)", "f", ["./**/__pycache__"]),
    ("f(\ufdd0, 'a/\ufdd1')", "f", ["? a/+"]),
    ("import f as g\nprint 'old'\nif x:\n    g('a')", "f", ["a"]),
    ("print f('a'), 'f(1)'", "f", ["a"]),
    ("type T = int\nx = f\"{d[\"k\"]} {f('a')}\"; f('b')", "f", ["a", "b"]),
    ('x = f"{f(\'a\')} {d["k"]}"', "f", ["a"]),
    ("f('a')\nx = (\nf('b')", "f", ["a", "b"]),
]
JAVASCRIPT = [
    ("require('node:fs').rmSync('a', {recursive: true})", "fs.rmSync", ["a --recursive=true"]),
    ("const {promises: {rm: r}} = require('fs'); r('a', () => 1)", "fs.rm", ["a"]),
    ("import {rm as r} from 'node:fs/promises'; await r(`a/${1}\\x62`)", "fs.rm", ["a/1b"]),
    ("import * as m from 'fs'; m.default?.['rm']('a')", "fs.rm", ["a"]),
    ("import('fs').then(({rm}) => rm('a'))", "fs.rm", ["a"]),
    ("const x = util.promisify(require('child_process').exec); x('a')", "child_process.exec", ["a"]),
    ("// f(1)\nconsole.log('f(2)', /f(3)/, `f(4)`)", "f", []),
    ("for (const d of ['a', 'b']) f(d); ['c'].forEach(d => f(d))", "f", ["a", "b", "c"]),
    ("let d = 'a'; { let d = 'b' } if (x) d = 'c'; f(d)", "f", ["a", "c"]),
    ("g('a'); function g(d, e = 'b') { f(d, e) }", "f", ["a b"]),
    (
        "f(path.join(os.homedir(), '/a'), path.resolve(__dirname, 'b'), process.env.HOME)",
        "f",
        ["~//a /p/q/b ~"],
    ),
    ("f(new URL('../a', import.meta.url))", "f", ["/p/q/../a"]),
    (
        "let t; before(() => { t = fs.mkdtempSync(os.tmpdir() + '/x') }); after(() => f(t))",
        "f",
        ["/tmp/xXXXXXX"],
    ),
    ("const d: string = 'a'; f(d as string, <string>d!)", "f", ["a a"]),
    ("const e = <a b={f('a')}>f(1)</a>", "f", ["a"]),
    ("import {$} from 'bun'; const d = 'a b'; await $`ls ${d}`", "system", ["ls 'a b'"]),
    ("new Deno.Command('a', {args: ['b', 'c']})", "Deno.Command", ["a --args=b --args=c"]),
    ("f(process.argv[2], process.argv.slice(3))", "f", ["one two"]),
    ("class A { d = 'a'; go() { f(this.d) } }", "f", ["a"]),
    ("f('a'); let = = ; f('b')", "f", ["a", "b"]),
]
RUBY = [
    ("FileUtils.rm_rf %w[a b], secure: true", "FileUtils.rm_rf", ["a b --secure=true"]),
    ("include FileUtils; rm_rf 'a'", "FileUtils.rm_rf", ["a"]),
    ("FileUtils.send(:rm_rf, 'a')", "FileUtils.rm_rf", ["a"]),
    ("puts 'f(1)' # f(2)\n=begin\nf(3)\n=end", "f", []),
    ("d = 'a'; `ls #{d}`; %x(b); Kernel.system('c', 'd')", "system", ["ls a", "b", "c d"]),
    ("d = 'a'\nsystem <<~X\nls #{d}\nX\n", "system", ["\nls a\n"]),
    ("%w[a b].each { |d| f d }; for e in ['c'] do f e end", "f", ["a", "b", "c"]),
    ("f File.join(Dir.home, 'a'), ENV['HOME'], File.expand_path('../b', __dir__)", "f", ["~/a ~ /p/q/../b"]),
    ("Dir.mktmpdir { |t| f t }", "f", ["/tmp/tmpXXXXXX"]),
    ("(Pathname.new('a') + 'b').rmtree", "Pathname.rmtree", ["a/b"]),
    ("def g(d) f(d) end; D = 'a'; g D", "f", ["a"]),
    ("Dir.chdir('a') { 1 }", "Dir.chdir", ["a", "/w"]),
    ("f ARGV[0], ENV['OUT']", "f", ["one out"]),
]
PERL = [
    ("my $d = 'a'; f \"$d/b\" . 'c', {safe => 1}", "f", ["a/bc --safe=1"]),
    ("File::Path::rmtree(['a', 'b'])", "File.Path.rmtree", ["a b"]),
    ("print 'f(1)'; # f(2)\ns/f(3)/f(4)/", "f", []),
    ("my @c = qw(a b); system @c; `c @c`; qx{d}; CORE::system('e')", "system", ["a b", "c a b", "d", "e"]),
    ("open(F, 'a |'); open(my $f, '-|', 'b', 'c'); open(G, '<', 'd')", "system", ["a ", "b c"]),
    (
        "f($_) for qw(a b); for my $d ('c', 'd') { f($d) } map { f($_) } ('e');",
        "f",
        ["a", "b", "c", "d", "e"],
    ),
    ("g('a', 'b'); sub g { my $x = shift; my ($y) = @_; f($y, $x) }", "f", ["b a"]),
    ("use constant D => 'a'; f(D, \"$ENV{HOME}/b\", tempdir(CLEANUP => 1))", "f", ["a ~/b /tmp/tmpXXXXXX"]),
    ("path('a')->child('b')->remove_tree", "Path.Tiny.remove_tree", ["a/b"]),
    ("unlink <a/*>; unlink glob 'b/*.o'", "unlink", ["a/*", "b/*.o"]),
    ("system(<<X);\na\nX\n", "system", ["a\n"]),
    ("my $d = shift; f($d, @ARGV)", "f", ["one two"]),
    ("s/a/f()/e", "eval", ["f()"]),
]
PHP = [
    ("$d = 'a'; \\system(\"ls {$d} $d\" . '\\n'); `b $d`;", "system", ["ls a a\\n", "b a"]),
    ("<?php echo 'f(1)'; // f(2)\n?> f(3)", "f", []),
    ("<p>f(1)</p><?php f('a');", "f", ["a"]),
    ("foreach (['a', 'b'] as $d) f($d); array_map('f', glob('c/*'));", "f", ["a", "b", "c/*"]),
    ("g('a'); function g($d) { f($d); }", "f", ["a"]),
    ("define('D', 'a'); f(D, getenv('HOME'), dirname(__DIR__), sys_get_temp_dir());", "f", ["a ~ /p /tmp"]),
    ("use A\\B as C; $x = new C(); $x->remove('a'); C::remove('b');", "A.B.remove", ["a", "b"]),
    ("$g = 'f'; $g('a');", "f", ["a"]),
]
GO = [
    ('import o "os"\nfunc main() { o.RemoveAll(d + "/b") }\nconst d = `a`', "os.RemoveAll", ["a/b"]),
    ('import . "os"\nfunc main() { RemoveAll("a") }', "os.RemoveAll", ["a"]),
    ('func main() { fmt.Println("f(1)") /* f(2) */ }', "f", []),
    ('func main() { for _, d := range []string{"a", "b"} { f(d) } }', "f", ["a", "b"]),
    (
        'func main() { h, _ := os.UserHomeDir(); if err := f(filepath.Join(h, "a")); err != nil {} }',
        "f",
        ["~/a"],
    ),
    ('func main() { t, _ := os.MkdirTemp("", "x"); defer f(t) }', "f", ["/tmp/tmpXXXXXX"]),
    ('import "os/exec"\nfunc main() { c := exec.Command("a"); c.Dir = "b" }', "exec.Command", ["a --Dir=b"]),
    ('func g(a ...string) { f("git", a...) }\nfunc main() { g("x", "y") }', "f", ["git x y"]),
]
AWK = [
    ('END { system("a " $1 "\\tb") }', "system", ["a ?\tb"]),
    ('/system("a")/ && n / 2 { print "system(1)" } # system("b")', "system", []),
    ('{ x = n / 2; system("a"); y = n / 3 }', "system", ["a"]),
    ('END { if (system(c) != 0) exit } BEGIN { c = sprintf("a %s", ENVIRON["HOME"]) }', "system", ["a ~"]),
    ('{ while (("a" | getline x) > 0) print "b", 1 | "sh" }', "system", ["a", "echo 'b 1' | sh"]),
]
APPLESCRIPT = [
    ('set d to "a b"\nDo Shell Script "ls " & quoted form of d', "system", ["ls 'a b'"]),
    (
        'display dialog "do shell script \\"a\\"" -- do shell script "b"\n(* do shell script "c" *)',
        "system",
        [],
    ),
    ('set x to (do shell script "a" & (POSIX path of (path to home folder)))', "system", ["a~/"]),
    ('tell application "Terminal" to do script "a"', "system", ["a"]),
    ('tell application "System Events"\n delete folder "a"\nend tell', "System.Events.delete", ["a"]),
]
CASES = {
    "python": PYTHON,
    "typescript": JAVASCRIPT,
    "ruby": RUBY,
    "perl": PERL,
    "php": PHP,
    "go": GO,
    "awk": AWK,
    "applescript": APPLESCRIPT,
}
MARKS = str.maketrans("\ufdd0\ufdd1\ufdd2*", "?+*#")
VARIABLES = {"PWD": "/w", "OUT": "out", "0": "-", "1": "one", "2": "two"}
ROWS = [(language, *case) for language, cases in CASES.items() for case in cases]


def arguments_of(name, language, code, file=None):
    return [
        " ".join([*operands, *map("=".join, options)]).translate(MARKS)
        for called, operands, options, *_ in read_calls(
            language, code, file, VARIABLES, [name.rpartition(".")[2].lower()]
        )
        if called.partition(":")[2] == name
    ]


@pytest.mark.parametrize(("language", "code", "name", "expected"), ROWS)
def test_calls(language, code, name, expected):
    file = "/p/q/script" if "__" in code or "meta" in code else None
    assert arguments_of(name, language, code, file) == expected


@pytest.mark.parametrize(
    ("language", "code", "call"),
    [
        ("python", "x = 'é\ufdd0'\r\ny = 'é'; f('é')", "f('é')"),
        ("javascript", "'é\ufdd0'; f('é')", "f('é')"),
        ("awk", '{ "é"; f("é") }', 'f("é")'),
        ("sql", "select 'é'; drop table é;", "drop table é"),
    ],
)
def test_spans_count_bytes(language, code, call):
    *_, start, end, _, _ = read_calls(language, code, None, {}, ["f"])[-1]
    assert code.encode()[start:end].decode() == call


@pytest.mark.parametrize(
    "line",
    ["d = d + d", "d = [d, d, d]", "d = [*d, *d, 1]", "d = d + (x and 'a' or 'b')", "d = d.join([d, d])"],
)
def test_a_value_that_explodes_hides_no_call(line):
    code = "d = 'ab'\n" + f"{line}\n" * 80 + "g(d, d, d)\nf('a')"
    assert arguments_of("f", "python", code) == ["a"]


def test_calls_that_explode_end_with_unknown_arguments():
    code = "def g0(d): f(d)\n" + "".join(f"def g{n + 1}(d):" + f" g{n}(d);" * 9 + "\n" for n in range(11))
    assert arguments_of("f", "python", code + "g11('a')") == ["a", "?"]


@pytest.mark.parametrize("language", sorted({*languages()} - {"bash", "powershell", "cmd", "tool"}))
def test_each_language_that_has_a_pack_has_a_reader(language):
    assert read_calls(language, "", None, {}, []) == []


@pytest.mark.parametrize(
    ("language", "code", "needed"),
    [("python", "f(1)", set()), ("awk", "{ f(1) }", {"re"}), ("sql", "DELETE FROM t WHERE 1=1", set())],
)
def test_reading_imports_nothing_slow_that_it_does_not_need(language, code, needed):
    program = (
        "import sys; sys.path[:0] = sys.argv[1:]; from dcg.languages import read_calls;"
        f"assert read_calls({language!r}, {code!r}, None, {{}}, ['f']); print(*sys.modules)"
    )
    argv = [sys.executable, "-I", "-S", "-c", program, Path(dcg.__file__).parents[1]]
    imported = set(subprocess.check_output(argv, text=True).split())
    assert imported & {"re", "typing", "dataclasses", "ast", "pathlib"} == needed


def test_nesting_past_the_limit_is_an_error():
    with pytest.raises(DcgError, match="nested too deeply"):
        read_calls("javascript", "[" * 20_000 + "f()" + "]" * 20_000, None, {}, [])


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.sampled_from(ROWS), st.data())
def test_damaged_code_is_read_without_a_crash(row, data):
    language, code = row[:2]
    cuts = st.integers(0, len(code))
    damaged = (
        code[: data.draw(cuts)]
        + data.draw(st.sampled_from([*"(){}[]'\",;\n\ufdd0", ""]))
        + code[data.draw(cuts) :]
    )
    for name, *_ in read_calls(language, damaged, None, {}, ["f", "system"]):
        assert name.startswith(("mkdir", f"{language}:", "javascript:"))
