"""Each submission gets the outcome that it deserves. The labels are model-labelled."""

import json
import pickle
from pathlib import Path

import pytest

from symlearn.marking.marker import mark
from symlearn.marking.problem import read_problem
from symlearn.parsing.errors import DocumentError

TAIL = Path(__file__).parent / "tail"
PROBLEMS = {
    "tail": (TAIL / "problem.tex").read_text("utf-8"),
    "squares": "% symlearn: a, b \\in \\mathbb{R}\n% symlearn: goal a^2 + b^2 \\ge 2ab",
    "identity": "Let $a$ and $b$ be real. Show that % symlearn: goal\n$(a+b)^2 - (a-b)^2 = 4ab$.",
    "bias": r"""\newcommand{\E}{\mathbb{E}}
        % symlearn: X random, c \in \mathbb{R}, \mu := \E[X]
        % symlearn: goal \E[(X - c)^2] = \mathrm{Var}(X) + (\mu - c)^2""",
    "chebyshev": r"""% symlearn: X random, \mu := E[X], \sigma > 0, \mathrm{Var}(X) = \sigma^2, k > 0
        % symlearn: goal P(|X - \mu| \ge k\sigma) \le \frac{1}{k^2}""",
    "mean": r"""% symlearn: X_i iid, n \in \mathbb{N}, \mathrm{Var}(X_i) = \sigma^2, E[X_i] = \mu, t > 0
        % symlearn: \bar{X} := \frac{1}{n} \sum_{i=1}^n X_i
        % symlearn: goal P(|\bar{X} - \mu| \ge t) \le \frac{\sigma^2}{n t^2}""",
    "variance": "% symlearn: X random, X \\in [0, 1]; goal \\mathrm{Var}(X) \\le \\frac{1}{4}",
    "normal": r"""% symlearn: X \in \mathbb{R}^{n \times d}, y \in \mathbb{R}^n, w \in \mathbb{R}^d, X^\top X invertible
        % symlearn: X^\top (Xw - y) = 0
        % symlearn: goal w = (X^\top X)^{-1} X^\top y""",
    "gauss": "% symlearn: n \\in \\mathbb{N}\n% symlearn: goal \\sum_{i=1}^n (2i - 1) = n^2",
    "bernoulli": "% symlearn: n \\in \\mathbb{N}, x \\ge -1\n% symlearn: goal (1 + x)^n \\ge 1 + nx",
    "cases": "% symlearn: x \\in \\mathbb{R}\n% symlearn: goal |x| + x^2 \\ge x",
    "implication": "% symlearn: goal x > 1 \\implies x^2 > x",
    "norms": "% symlearn: u, v \\in \\mathbb{R}^d\n% symlearn: goal \\|u + v\\|^2 \\le 2\\|u\\|^2 + 2\\|v\\|^2",
    "size": r"""% symlearn: \epsilon > 0, 0 < \delta < 1, n \ge \frac{1}{\epsilon} \log\frac{1}{\delta}
        % symlearn: goal e^{-n\epsilon} \le \delta""",
    "gibbs": r"""% symlearn: n \in \mathbb{N}, p_i > 0, q_i > 0, \sum_{i=1}^n p_i = 1, \sum_{i=1}^n q_i = 1
        % symlearn: goal \sum_{i=1}^n p_i \log\frac{p_i}{q_i} \ge 0""",
    "tradeoff": "% symlearn: A > 0, B > 0, h > 0\n% symlearn: goal A/h + hB \\ge 2\\sqrt{AB}",
    "hinted": r"""Let $a > 0$. Hint: for $s > 0$, compare $x$ with $s$.
        % symlearn: x^2 \le a^2; goal x \le a""",
    "gradient": r"""% symlearn: w, b \in \mathbb{R}^d
        % symlearn: goal \nabla_w (\|w - b\|^2 + 3\|w\|^2) = 8w - 2b""",
    "slope": "Let $f(z) = z e^z$. Show that % symlearn: goal\n$f'(z) = (1 + z) e^z$.",
    "hat": r"""% symlearn: X \in \mathbb{R}^{n \times d}, X^\top X invertible
        Let $H = X (X^\top X)^{-1} X^\top$. Show that $H$ is idempotent.
        % symlearn: goal H^2 = H""",
    "union": "% symlearn: A, B event, P(A) \\le r, P(B) \\le r; goal P(A^c \\cap B^c) \\ge 1 - 2r",
    "two": "% symlearn: 0 \\le p \\le 1\n% symlearn: goal 0 \\le p(1 - p) \\le \\frac{1}{4}",
}
MARKOV, LEMMA = r"P(X \ge t) \le e^{-st} E[e^{sX}]", r"\le e^{-st + s^2/2}"
GOAL = r"\[ P(X \ge t) \le e^{-t^2/2} \]"
COMPLETE = [
    ("tail", rf"For $s > 0$, \[ {MARKOV} {LEMMA}. \] Now take $s = t$."),
    ("tail", rf"\[ {MARKOV} {LEMMA}. \] The exponent is least at $s = t$, so {GOAL}"),
    ("tail", rf"Let $s = t$. Then \[ {MARKOV} {LEMMA} = e^{{-t^2/2}}. \]"),
    (
        "tail",
        rf"""Let $M = E[e^{{tX}}]$. By Hoeffding's lemma $M \le e^{{t^2/2}}$.
        By Markov's inequality $P(X \ge t) \le e^{{-t^2}} M$. Hence {GOAL}""",
    ),
    (
        "tail",
        rf"""For any $s > 0$, \[ {MARKOV} {LEMMA}. \] Setting the derivative to zero, \[ -t + s = 0, \]
        so $s = t$, and {GOAL}""",
    ),
    ("squares", r"\[ a^2 + b^2 - 2ab = (a - b)^2 \ge 0. \]"),
    ("squares", r"To show this, note that \[ a^2 + b^2 = (a - b)^2 + 2ab \ge 2ab. \]"),
    ("squares", r"We want to show that $a^2 + b^2 \ge 2ab$. It is enough that $(a - b)^2 \ge 0$."),
    ("squares", r"Suppose that $a^2 + b^2 < 2ab$. Then $(a - b)^2 < 0$. But $(a - b)^2 \ge 0$, a contradiction."),
    ("squares", r"We have $(a - b)^2 \ge 0$, so $a^2 + b^2 \ge 2ab$."),
    ("squares", r"\[ a^2 + b^2 \ge 2ab \iff a^2 - 2ab + b^2 \ge 0 \iff (a - b)^2 \ge 0. \]"),
    ("squares", r"\[ (a - b)^2 \ge 0 \implies a^2 + b^2 \ge 2ab. \]"),
    ("identity", r"\[ (a+b)^2 - (a-b)^2 = (a^2 + 2ab + b^2) - (a^2 - 2ab + b^2) = 4ab \]"),
    (
        "bias",
        r"""\begin{align*} \E[(X - c)^2] &= \E[(X - \mu)^2] + 2(\mu - c)\E[X - \mu] + (\mu - c)^2 \\
        &= \mathrm{Var}(X) + (\mu - c)^2. \end{align*}""",
    ),
    (
        "bias",
        r"""\[ \E[(X - c)^2] = \E[X^2] - 2c\mu + c^2 \] and
        \[ \mathrm{Var}(X) + (\mu - c)^2 = \E[X^2] - \mu^2 + (\mu - c)^2 = \E[X^2] - 2c\mu + c^2. \]""",
    ),
    ("chebyshev", r"\[ P(|X - \mu| \ge k\sigma) \le \frac{\sigma^2}{k^2 \sigma^2} = \frac{1}{k^2} \]"),
    (
        "mean",
        r"""\[ \mathrm{Var}(\bar{X}) = \frac{1}{n^2} \sum_{i=1}^n \mathrm{Var}(X_i) = \frac{\sigma^2}{n}, \] so
        \[ P(|\bar{X} - \mu| \ge t) \le \frac{\mathrm{Var}(\bar{X})}{t^2} = \frac{\sigma^2}{n t^2}. \]""",
    ),
    ("variance", r"Let $m = E[X]$. \[ \mathrm{Var}(X) = E[X^2] - m^2 \le m - m^2 \le 1/4. \]"),
    ("normal", r"Multiplying out, \[ X^\top X w = X^\top y. \] Hence \[ w = (X^\top X)^{-1} X^\top y. \]"),
    (
        "gauss",
        r"""By induction. For $n = 1$ both sides are 1. Suppose that $\sum_{i=1}^k (2i - 1) = k^2$. Then
        \[ \sum_{i=1}^{k+1} (2i - 1) = \sum_{i=1}^k (2i - 1) + 2k + 1 = k^2 + 2k + 1 = (k + 1)^2. \]""",
    ),
    (
        "bernoulli",
        r"""By induction; the base case is clear. If it holds for $n$, then
        \[ (1 + x)^{n+1} \ge (1 + nx)(1 + x) = 1 + (n + 1)x + nx^2 \ge 1 + (n + 1)x. \]""",
    ),
    (
        "cases",
        r"""If $x \ge 0$, then \[ |x| + x^2 = x + x^2 \ge x. \]

        If $x < 0$, then \[ |x| + x^2 = -x + x^2 \ge x. \]""",
    ),
    ("implication", r"Suppose that $x > 1$. Then \[ x^2 - x = x(x - 1) > 0. \]"),
    ("two", r"\[ p(1 - p) = 1/4 - (p - 1/2)^2 \le 1/4 \] \[ p(1 - p) \ge 0 \cdot (1 - p) + (p - p) = 0 \]"),
    # In the student's own notation.
    ("size", r"\[ e^{-n\varepsilon} \le e^{-\log(1/\delta)} = \delta \]"),
    (
        "norms",
        r"""\[ \|\mathbf{u} + \mathbf{v}\|^2 \le \|\mathbf{u} + \mathbf{v}\|^2 + \|\mathbf{u} - \mathbf{v}\|^2
        = 2\|\mathbf{u}\|^2 + 2\|\mathbf{v}\|^2 \]""",
    ),
    ("identity", r"\[ LHS = (a^2 + 2ab + b^2) - (a^2 - 2ab + b^2) = \text{RHS} \]"),
    ("gibbs", r"\[ \sum_j p_j \log\frac{p_j}{q_j} \ge \sum p_j (1 - q_j/p_j) = \sum_i p_i - \sum_i q_i = 0 \]"),
    ("slope", r"\[ f'(x) = e^x + x e^x = (1 + x) e^x \]"),
    (
        "hinted",
        r"For $s > 0$, \[ x \le \frac{x^2}{2s} + \frac{s}{2} \le \frac{a^2}{2s} + \frac{s}{2}. \] Take $s = a$.",
    ),
    # With a last step that is only named.
    ("variance", r"Here $X \ge 1/2$ implies $X^2 \ge 1/4$. \[ \mathrm{Var}(X) \le E[X] - E[X]^2 \le 1/4 \]"),
    (
        "hinted",
        r"For $s > 0$, \[ x \le \frac{x^2}{2s} + \frac{s}{2} \le \frac{a^2}{2s} + \frac{s}{2}. \] Now optimise.",
    ),
    (
        "gibbs",
        r"\[ p_i \log\frac{p_i}{q_i} \ge p_i - q_i. \] Summing, \[ \sum_{i=1}^n p_i \log\frac{p_i}{q_i} \ge 0. \]",
    ),
    ("gradient", r"\[ \nabla_w \|w - b\|^2 = 2(w - b), \] so \[ \nabla_w (\|w - b\|^2 + 3\|w\|^2) = 8w - 2b. \]"),
    ("tradeoff", r"\[ (A/h + hB)^2 = (A/h - hB)^2 + 4AB \ge 4AB. \] Taking roots, $A/h + hB \ge 2\sqrt{AB}$."),
    ("chebyshev", r"\[ P(|X - \mu| \ge k\sigma) \le \frac{E[(X - \mu)^2]}{k^2\sigma^2}, \] and the result follows."),
    ("squares", r"Suppose not, so that $a^2 + b^2 < 2ab$. Then \[ (a - b)^2 < 0, \] which is impossible."),
    ("squares", r"The claim is equivalent to \[ (a - b)^2 \ge 0. \]"),
    (
        "size",
        r"It suffices to show $-n\epsilon \le \log\delta$. \[ -n\epsilon \le -\log(1/\delta) = \log\delta. \]",
    ),
]
INCOMPLETE = [
    ("tail", "", "No chain"),
    ("variance", r"\[ \mathrm{Var}(X) \le E[X] - E[X]^2. \] It remains to show that $E[X] - E[X]^2 \le 1/4$.", "left"),
    ("variance", r"Claim: $\mathrm{Var}(X) \le 1/4$. Proof. \[ \mathrm{Var}(X) \le E[X] - E[X]^2. \]", "left to show"),
    ("tail", r"\[ P(X \ge t) = P(t \le X) \le 1 \cdot \exp(-\tfrac{1}{2} t^2) + 0 \]", "no step leads"),
    ("tail", r"\[ t > 0 \implies P(X \ge t) \le e^{-t^2/2} \]", "no step leads"),
    ("tail", rf"Suppose that $P(X \ge t) \le e^{{-t^2/2}}$. Then {GOAL}", "no step leads"),
    ("tail", f"% symlearn: P(X \\ge t) \\le e^{{-t^2/2}}\n{GOAL}", "no step leads"),
    ("tail", r"Let $X = 0$. Then \[ P(X \ge t) = 0 \le e^{-t^2/2}. \]", ""),
    ("tail", r"Let $P(X \ge t) \le u \le e^{-t^2/2}$. Then \[ P(X \ge t) \le u \le e^{-t^2/2}. \]", ""),
    ("tail", r"Suppose that $t > 1$. Then \[ P(X \ge t) = 0 \le e^{-t^2/2}. \]", "only if t > 1"),
    ("tail", rf"For any $s > 0$, \[ {MARKOV}. \] Now take $s = t$.", "left to show"),
    ("squares", r"\[ 2 + 2 = 4, \quad a + a = 2a, \] so \[ b^2 + a^2 - 2ba \ge 0. \]", "No chain"),
    ("squares", r"We want to show that $a^2 + b^2 \ge 2ab$. We have $(a - b)^2 \ge 0$.", "No chain"),
    ("squares", r"\[ a^2 + b^2 \ge 2ab \implies (a - b)^2 \ge 0. \]", "No chain"),
    ("identity", r"\[ (a+b)^2 - (a-b)^2 = 4ab \]", "no step leads"),
    ("identity", r"\[ (a+b)^2 - (a-b)^2 = (a^2 + 2ab + b^2) - (a - b)^2 \]", "left to show"),
    ("bias", r"\[ \E[(X - c)^2] = (\mu - c)^2 + \mathrm{Var}(X) \]", "no step leads"),
    ("bias", r"\[ \E[(X - c)^2] = \E[X^2] - 2c\mu + c^2 \]", "left to show"),
    (
        "bias",
        r"Assume that $\mu = 0$. Then \[ \E[(X - c)^2] = \E[X^2] + c^2 = \mathrm{Var}(X) + (\mu - c)^2 \]",
        "only if",
    ),
    ("mean", r"\[ P(|\bar{X} - \mu| \ge t) \le \frac{\mathrm{Var}(\bar{X})}{t^2}. \]", "left to show"),
    ("variance", r"Let $m = E[X]$. \[ \mathrm{Var}(X) = E[X^2] - m^2 \le m - m^2. \]", "left to show"),
    ("normal", r"We know that \[ X^\top (Xw - y) = 0. \] Hence \[ w = (X^\top X)^{-1} X^\top y. \]", "no step leads"),
    (
        "gauss",
        r"""By induction. \[ \sum_{i=1}^{n+1} (2i - 1) = n^2 + 2n + 1 = (n + 1)^2. \]""",
        "no base case",
    ),
    ("cases", r"If $x \ge 0$, then \[ |x| + x^2 = x + x^2 \ge x. \]", "only if"),
    ("two", r"\[ p(1 - p) = 1/4 - (p - 1/2)^2 \le 1/4 \]", "left to show"),
    ("bias", r"\[ \E[(X - c)^2] = (c - \mu)^2 + \mathrm{Var}(X) = \mathrm{Var}(X) + (\mu - c)^2 \]", "no step leads"),
    ("tail", r"\[ P(X \ge t) = P(X - t \ge 0) \le 1/e^{t^2/2} = e^{-t^2/2} \]", "no step leads"),
    ("chebyshev", r"\[ P(|\mu - X| \ge k\sigma) \le (1/k)^2 = 1/k^2 \]", "no step leads"),
    (
        "chebyshev",
        r"$k^2 P(|X - \mu| \ge k\sigma) \le 1$, so \[ P(|X - \mu| \ge k\sigma) \le 1/k^2 \]",
        "no step leads",
    ),
    ("chebyshev", r"For $r > 0$, \[ P(|X - \mu| \ge r\sigma) \le 1/r^2. \] Take $r = k$. This proves the claim.", ""),
    ("norms", r"\[ \|u + v\|^2 = (u + v)^\top (u + v) \le 2\|u\|^2 + 2\|v\|^2 \]", "no step leads"),
    ("squares", r"Assume $a^2 + b^2 \ge 2ab$. Then \[ (a - b)^2 \ge 0. \] Hence \[ a^2 + b^2 \ge 2ab. \]", "no step"),
    (
        "tail",
        r"Suppose that $E[e^{tX}] \le e^{t^2/2}$. \[ P(X \ge t) \le e^{-t^2} E[e^{tX}] \le e^{-t^2/2} \]",
        "only if",
    ),
    ("tradeoff", r"Take $h = \sqrt{A/B}$. Then \[ A/h + hB = \sqrt{AB} + \sqrt{AB} = 2\sqrt{AB}. \]", "only if h ="),
    ("bias", r"WLOG $c = 0$. Then \[ \E[(X - c)^2] = \E[X^2] = \mathrm{Var}(X) + (\mu - c)^2. \]", "only if c = 0"),
    ("variance", r"\[ \mathrm{Var}(X) \le E[X^2] \le 1, \] as required.", "too weak"),
    ("identity", r"\[ (a+b)^2 - (a-b)^2 = (a^2 + 2ab + b^2) - (a - b)^2 \] I cannot get the result.", "left to show"),
    (
        "tradeoff",
        r"\[ A/\sqrt{A/B} + \sqrt{A/B} B = \sqrt{AB} + \sqrt{AB} = 2\sqrt{AB}, \] so $A/h + hB \ge 2\sqrt{AB}$.",
        "",
    ),
    ("union", r"\[ P(A^c) = 1 - P(A) \ge 1 - r \ge 1 - 2r. \] The result follows.", ""),
    ("size", r"First we need $-n\epsilon \le \log\delta$. \[ -n\epsilon \le -\log(1/\delta) = \log\delta \]", ""),
]
FAULTS = [
    ("tail", "By Jensen's inequality, since $X$ is bounded,\n$E[e^{tX}] \\le e^{t E[X]}$.", 2),
    ("tail", "% symlearn: X = 0\n% symlearn: off\n\\[ E[e^{tX}] = 1 \\]", 3),
    ("tail", f"For $s > 0$, \\[ {MARKOV}\n\\le e^{{-st + s^2/8}}. \\] Take $s = t$.", 2),
    (
        "tail",
        f"For $s > 0$, \\[ {MARKOV} {LEMMA}. \\] Let $s = 2t$. Then\n\\[ e^{{-st + s^2/2}} = e^{{-t^2/2}}. \\]",
        2,
    ),
    ("squares", "\\[ a^2 + b^2 = (a - b)^2 + 2ab \\ge 2ab \\]\nAlso \\[ (a + b)^2 = a^2 + b^2. \\]", 2),
    ("bias", "\\[ \\E[(X - c)^2]\n= \\E[X^2] - c\\mu + c^2\n= 0 \\]", 2),
    ("variance", "\\[ \\mathrm{Var}(X) \\le E[X^2]\n\\le E[X]^2 \\le 1/4 \\]", 2),
    ("normal", "Solving,\n\\[ X X^\\top w = X^\\top y. \\]", 2),
    ("normal", "Solving,\n\\[ X^\\top X w = -X^\\top y. \\]", 2),
    ("squares", "In this case we get\n\\[ a^2 + b^2 = (a - b)^2 - 2ab. \\]", 2),
    ("squares", "\\[ a^2 + b^2 = (a + b)^2. \\]\nNow assume that the numbers are coprime.", 1),
    ("squares", "\\[ a^2 + b^2 = (a + b)^2, \\]\nsince $a^2 + b^2 + 2ab = a^2 + b^2$.", 1),
    ("variance", "Suppose that the random variable has values as above. Then\n\\[ E[X^2] = E[X]^2. \\]", 2),
    ("bias", "\\[ \\E[(X - r)^2] = \\E[X^2] - 2r\\mu + r^2\n= \\E[X^2] - r^2 \\]", 2),
    ("squares", "For every $s \\in \\mathbb{R}$,\n\\[ s a^2 + s b^2 \\ge 2sab. \\]", 2),
    ("hat", "\\[ H^2 = H H\n= 2H \\]", 2),
]
NOT_CALLED_WRONG = [
    ("tail", r"The event $e^{tX} \ge e^{t^2}$ is small."),
    ("tail", r"It is not clear whether $E[e^{tX}] \le 1$."),
    ("tail", r"Let $q$ be the chance of a success. Then \[ q^2 \le q. \]"),
    ("tail", r"For $s > 0$, optimising, \[ e^{-st + s^2/2} = e^{-t^2/2}. \]"),
    ("bias", r"Assume that the variable is centred. Then \[ \E[(X - c)^2] = \E[X^2] + c^2. \]"),
    ("bias", r"\[ \E[(X - c)^2] = \frac{ \]"),
    ("bias", r"If the variable is standard normal, then \[ \E[(X - c)^2] = 1 + c^2. \]"),
    ("variance", r"Let $X$ be Bernoulli. Then \[ E[X^2] = E[X]. \]"),
    ("norms", r"Consider orthogonal vectors. Then \[ \|u + v\|^2 = \|u\|^2 + \|v\|^2. \]"),
    ("tradeoff", r"Setting the derivative to zero gives \[ h = \sqrt{A/B}. \]"),
    ("tail", r"So the event $X \ge t$ is rare."),
    ("tradeoff", r"Try it with $A = B = 1$."),
    ("squares", r"\[ (a + b)^2 = a^2 + 2ab + b^2, \] and so on."),
]


@pytest.fixture
def marked(tmp_path):
    def marked(problem, answer):
        (tmp_path / "problem.tex").write_text(PROBLEMS.get(problem, problem) + "\n", "utf-8")
        (tmp_path / "answer.tex").write_text(answer + "\n", "utf-8")
        sent = pickle.loads(pickle.dumps(read_problem(tmp_path / "problem.tex")))
        found = mark(sent, tmp_path / "answer.tex", None)
        print(found.reason, *((s.written, s.status, s.message, s.rests_on) for s in found.report.steps), sep="\n")
        return found

    return marked


@pytest.mark.parametrize(("name", "expected"), json.loads((TAIL / "expected.json").read_text("utf-8")).items())
def test_a_pile_of_answers(name, expected):
    found = mark(read_problem(TAIL / "problem.tex"), TAIL / "submissions" / name, None)
    assert (found.outcome, found.fault and found.fault.place.line) == (expected["outcome"], expected.get("line"))


@pytest.mark.parametrize(("problem", "answer"), COMPLETE, ids=range(len(COMPLETE)))
def test_any_valid_route_is_complete(marked, problem, answer):
    assert marked(problem, answer).outcome == "complete"


@pytest.mark.parametrize(("problem", "answer", "said"), INCOMPLETE, ids=range(len(INCOMPLETE)))
def test_what_is_assumed_restated_or_left_out_earns_nothing(marked, problem, answer, said):
    found = marked(problem, answer)
    assert found.outcome == "incomplete" and said in found.reason


@pytest.mark.parametrize(("problem", "answer", "line"), FAULTS, ids=range(len(FAULTS)))
def test_a_fault_has_the_line_of_the_first_false_step(marked, problem, answer, line):
    found = marked(problem, answer)
    assert found.outcome == "fault" and found.fault.place.line == line


@pytest.mark.parametrize(("problem", "answer"), NOT_CALLED_WRONG, ids=range(len(NOT_CALLED_WRONG)))
def test_a_step_that_may_mean_something_else_is_left_to_a_person(marked, problem, answer):
    found = marked(problem, answer)
    assert found.outcome == "incomplete" and len(found.doubts) == 1


@pytest.mark.parametrize(("middle", "doubts"), [("", 1), (r"\ge \sum_i p_i (1 - q_i/p_i) = \sum_i (p_i - q_i)", 0)])
def test_a_step_that_does_nearly_all_the_work_is_pointed_out(marked, middle, doubts):
    found = marked(
        "gibbs", rf"\[ \sum_i p_i \log\frac{{p_i}}{{q_i}} = \sum_i p_i (\log p_i - \log q_i) {middle} \ge 0 \]"
    )
    assert found.outcome == "complete" and len(found.doubts) == doubts


def test_an_answer_reads_no_other_file(marked, tmp_path):
    (tmp_path / "theirs.tex").write_text(r"\[ a^2 + b^2 - 2ab = (a - b)^2 \ge 0 \]", "utf-8")
    assert marked("squares", r"\input{theirs}").outcome == "incomplete"
    assert mark(read_problem(tmp_path / "problem.tex"), tmp_path / "answer.tex", tmp_path).outcome == "complete"


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ("Show that $x^2 \\ge 0$.", "has no goal"),
        ("% symlearn: goal", "no equation or inequality"),
        ("% symlearn: goal x + \\le 1", "cannot be read"),
        ("% symlearn: goal x^2 \\ge x", "the goal is false when x ="),
        ("% symlearn: goal x^2 \\ge 0\n% symlearn: x > 1\n% symlearn: goal x^2 > x", "different files"),
    ],
)
def test_a_problem_that_cannot_be_marked_is_refused(marked, problem, cause):
    with pytest.raises(DocumentError, match=cause):
        marked(problem, "")
