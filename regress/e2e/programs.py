"""Random programs that always end.  Each returns a trace of what it did."""

import random
import re

ATOMS = """0 1 2 7 -3 0.5 1e3 0x1f '' 'a' '10' "b\\x20c" true false null
    undefined NaN [] [1,2,3] ({}) ({p:1,q:[2]}) /a|1/g document.title
    document.links.length document.body.dataset.none""".split()
BINARY = """+ - * / % ** & | ^ << >> >>> < > <= >= == != === !== && || ??
    ,""".split()
ASSIGN = "= += -= *= %= |= &&= ||= ??=".split()

# E: an expression.  V: a variable.  S: statements.  B: a loop's body.
# N: a new name.
EXPRESSIONS = [
    "(E ? E : E)", "(!E)", "(- E)", "(+ E)", "(~E)", "(typeof E)", "(void E)",
    "(V++)", "(--V)", "`<${E}|${E}>`", "[E, E]", "[...[E], , E]", "t(E)",
    "({p: E, [E]: E})", "({...E, q: E})", "E?.p", "E?.[E]", "E?.q?.[0].p",
    "o.p", "o[E]", "(o.p = E)", "(o[E] ??= E)", "(o.n += E)", "(delete o[E])",
    "(E in o)", "(E instanceof Array)", "([V, V = E] = [E, E])",
    "({p: V = E, ...V} = {p: E, z: E})", "String(E).slice(E)", "Number(E)",
    "Math.max(E, E)", "JSON.stringify(E)", "Object.keys(E ?? 0)",
    "[E, E, E].map((a, i) => i + t(a))", "[E, E].filter(Boolean).join(E)",
    "[E, E].reduce((a, b) => a + b, E)", "[...new Set([E, E])]",
    "`${E}`.replace(/\\d/g, m => m + t(m))", "f(E)", "f(...[E, E], E)",
    "f.call(o, E)", "o.m(E)", "o.none?.(E)", "[...g(E)]",
    "(await E)", "(await later(E))",
]
STATEMENTS = [
    "t(E);", "t(E)\n", "V = E;", "if (E) { S }", "if (E) { S } else { S }",
    "{ let a = t(E); S }", "{ const [b = E, ...c] = [E, E]; t([b, c]); }",
    "var N = E; t(N);", "for (let N = 0; N < 3; N++) { k.push(() => N); B }",
    "for (const N of [E, E]) { t(N); B }", "for (var N in {x: 1, y: E}) { B }",
    "{ let N = 2; while (N--) { B } }",
    "{ let N = 0; do { B } while (N++ < 1) }",
    "N: for (const _ of 'xy') { for (;;) { S if (E) continue N; break N } }",
    "switch (E) { case 1: S case E: S break; default: S case 'a': S }",
    "try { S throw E } catch (e) { t(e?.name ?? e); } finally { S }",
    "try { t(E.p.q) } catch { S }", "try { if (E) return t(E) } finally { S }",
    "t(await (async (a, c = t(1)) => { S return E })(E));",
    "t(N(E)); function N(a) { return [a, arguments.length] }",
    "for await (const N of [later(E), E]) { t(N); B }",
]
FRAME = """async () => {
const trace = [], k = [], t = v => (trace.push(show(v)), v);
const show = v => typeof v + ':' + (Object(v) === v ? Object.keys(v) : v);
let a = 1, b = 'b', c = [3];
const o = {p: 1, n: 0, m(x) { return [this.n, x] }};
const later = v => Promise.resolve().then(() => t(v));
function f(x, y = a, ...z) { return [this === o, x, y, z] }
function* g(x) { try { yield x; yield* [a, b] } finally { t('end') } }
try { await (async () => { %s })() }
catch (e) { trace.push('threw ' + e?.name) }
return [trace, [a, b, c, o.p, o.n].map(show), k.map(h => h())];
}"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def expression(self, depth):
        pick = self.random.choice
        if depth <= 0:
            return pick([f"({pick(ATOMS)})", pick("abc")])
        chain = f"(E {pick(BINARY[:5] + BINARY[6:-2])} E {pick(BINARY[:5])} E)"
        return self.fill(pick([
            pick(EXPRESSIONS), pick(EXPRESSIONS), f"(E {pick(BINARY)} E)",
            chain, f"(V {pick(ASSIGN)} E)"]), depth)

    def statements(self, depth):
        choices = STATEMENTS if depth > 0 else STATEMENTS[:3]
        return " ".join(self.fill(self.random.choice(choices), depth)
                        for _ in range(self.random.randint(1, 2)))

    def fill(self, form, depth):
        self.names += 1
        name, pick = f"n{self.names}", self.random.choice
        parts = {
            "E": lambda: self.expression(min(depth - 1, pick([0, 1, 2]))),
            "V": lambda: pick("abc"),
            "N": lambda: name,
            "S": lambda: self.statements(depth - 1),
            "B": lambda: self.fill(
                pick(["S", "if (E) break; S", "if (E) continue; S"]), depth),
        }
        return re.sub(r"\b[EVNSB]\b", lambda m: parts[m[0]](), form)


def program(seed):
    writer = Writer(seed)
    return FRAME % (writer.statements(3) + writer.statements(2))
