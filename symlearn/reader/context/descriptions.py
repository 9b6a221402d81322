"""What the words round a symbol say of it: "let X and Y be random variables", "the variance σ²"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ...parsing.declarations import KINDS, facts_of, members, obscured
from ...parsing.meaning.facts import Fact, index_letters, name_of
from ...parsing.meaning.sets import REALS
from ...parsing.syntax.atoms import FORMULA
from ...parsing.syntax.conditions import attributed
from ...parsing.syntax.operators import is_space
from ...parsing.syntax.properties import OF_FUNCTIONS, closing_properties, properties
from ...parsing.syntax.tree import NOTHING, Node, called, chain, free_keys, key, number, symbol, tree
from .clauses import is_in_a_condition, is_operand, opens_with_a_set

_LINKING = """and or of in on at to by for from with without over under onto into than that then if when where let as
    is are be so but not only between about around near via per since because while whose which we us it its this these
    those here hence thus therefore suppose assume consider take fix choose pick define write denote put set given say
    reference surely almost have has get gives yields using use wrt w.r.t i.e e.g now first next finally also again"""
_VERBS = """add subtract multiply divide expand differentiate integrate compute find eliminate factor cancel replace
    substitute isolate apply bound vary move keep hold treat recall note square squaring adding subtracting multiplying
    dividing expanding differentiating integrating computing eliminating replacing substituting applying bounding"""
_NEUTRAL = """argument parameter point value weight coefficient input output feature data datum design label target
    threshold size rate step learning dimension tolerance margin bias observation example sample index term factor
    score offset intercept slope direction quantity letter symbol response outcome predictor model regularisation
    regularization strength list pair entry coordinate training test unknown other another new same temperature"""
_PLAIN = {*_LINKING.split(), *_VERBS.split(), *_NEUTRAL.split(), ""}
_COPULA = re.compile(r"(?:be|is|are|denotes?|represents?|stands? for|ha(?:s|ve)|consists? of|satisf\w+|follows?)\b")
_ENDS = re.compile(r"[.,;:()]|\b(?:and|then|so|such|where|with|satisfying|for|if|we)\b|$")
_CLAUSE_START = re.compile(r"[,;]|\band\b(?! identically)")
_HEDGE = re.compile(r"(?:not|or|if|only|when|whenever|iff|unless|with (?:high )?probability|everywhere|except)\b")
_RELATIVE = re.compile(r"with (?!(a )?(finite )?(mean|expected value|expectation|variance)\b)\w")
_TOWARDS = re.compile(r"(?:(?:members?|elements?|examples?|points?|values?|taking values) )?(?:of|in)")
_NOUN = re.compile(
    r"(?:(?!(?:of|in|to|for|on|by|with|and|that)\b)[\w-]+ ){1,3}"  # adjectives that are not read
    r"(matri(?:x|ces)|vectors?|operators?)\b(?! (?:space|norm))"
)
_WEAKENING = re.compile(
    r"(?:conditional|linear|necessari|possib|local|near|weak|asymptotical)ly|pairwise|skew|anti|almost"
    r"|(?:approximate|rough|eventual|most|partial|separate|geodesical|logarithmical)ly|\w+-?wise|quasi|pseudo|log"
)
_ONLY_SO = re.compile(r"(?:given|conditional\w*|near|around|at|on average|in expectation|up to)\b")
_GIVEN = re.compile(r"\bindependent (?:random variables )?(?:given|conditional)")
_LOCAL = ("convex", "concave", "differentiable", "positive", "nonnegative", "negative", "nonzero")
_MADE_FROM = re.compile(
    r"^(?:combination|conjugate|multiple|part|half|power|root|fraction|direction|correlat\w+|most|some)s?\b"
    r"|^(?:[\w-]+ )?(?:minus|plus|times|composed|divided|multiplied|restricted|of the time)\b|^[\w-]+'s\b"
)
_ELSEWHERE = re.compile(
    r"(?:to|above|below|beyond|between|inside|outside|away|along|before|after|until|wherever|where it|except)\b"
    r"|in (?:an?|some|the (?:neighbou?rhood|interval|region|range|ball|vicinity))\b"
)
_PLACED = re.compile(r"(?:defined |restricted )?(?:on|over|from|to|within|with domain)\b")
_DOMAIN = re.compile(r"(?:defined )?(?:on|over|from)(?: (?:the|an?)(?: \w+)? (?:set|interval|domain))?|with domain")
_COMPOSITE = re.compile(r"\b(?:difference|ratio|product|composition|combination|minimum)s? of (?!an? |the )[\w -]+s$")
_SORTS = (*KINDS, "real", "complex")
_OF_LAWS = ("independent", "iid", "identical", "uncorrelated", "centred")
_CLAUSE_END = re.compile(r"[,;:]|\. |\b(?:then|so|let|suppose|assume|we|i\.e|that is|which|where|and that)\b|$")
_CONFINING = re.compile(
    r"\b(?:on|over|in|within|respect|w\.?r\.?t|under|relative|near|around|at|norm|metric|for|along|outside|away)\b"
    r"|\bdomain\b"
)
_OF_FUNCTION = re.compile(r"(?:loss|objective|map|regulari[sz]er|potential|with|such|satisf|be\b|is\b|are\b)|\W")
_OWNER = re.compile(r"(\w*)\W*\bof(?: (?:the|an?|each|our)(?: [\w-]+){0,2})?(?:(?: \ufffc,?)+ and)?$")
_OPTIMISES = re.compile(r"(?:(?:be|is|denotes?) (?:an?|the|any) )?(min|max)imi[sz](?:es?|er of)")
_MOMENT = re.compile(
    r"\b(?:with|and|has|have) (?:(?:a|the same|finite|(?:un)?known|common) )*(?:expected )?(\w+)"
    r"(?:,? (?:denoted|written|called)(?: as| by)?)?$"
)
_MOMENTS = {"mean": "E", "value": "E", "expectation": "E", "variance": "Var"}


def _says_more(words: str) -> bool:
    """Whether words that could not be read may restrict what they describe."""
    rest = properties(words)[1].lower().split()
    while rest and _is_plain(rest[0]) and rest[0] not in ("of", "that", "which"):
        rest = properties(" ".join(rest[1:]))[1].split()
    return bool(rest)


def _unrestricted(names: list[str], after: str, rest: str, following: Node | None) -> list[str]:
    """Without the properties that later words confine, as in "independent given Z" or "convex on [0, 1]"."""
    if _ONLY_SO.match(rest) or _GIVEN.search(after):
        return [name for name in names if name in KINDS]
    if rest == "on" and following and not _is_everywhere(following):
        return [name for name in names if name not in _LOCAL]
    return names


def _its_own(names: list[str], after: str, rest: str) -> list[str]:
    """Without those of "a convex combination", "the negative gradient" or "a convex function minus a square"."""
    read, clause = after[: after.rfind(rest)].rstrip(), _CLAUSE_END.split(rest)[0]
    if "respectively" in rest:
        return [name for name in names if name in _SORTS or name in _OF_LAWS]
    if not rest or read.endswith((",", " and")):
        return names
    is_negation = read.endswith(" negative") and not read.endswith("non negative") and not _is_plain(rest.split()[0])
    if _MADE_FROM.search(clause) or is_negation or read.endswith(" negative") and rest.startswith("of"):
        return [name for name in names if name in _SORTS or name in _OF_LAWS]
    return names


def _domain(names: list[str], rest: str, following: Node | None) -> Node | None:
    """The set in "a function on [0, 1]", unless it is a whole space."""
    return following if "function" in names and _DOMAIN.fullmatch(rest) and not _is_everywhere(following) else None


def _is_on_a_part(subjects: list[Node], rest: str, following: Node | None) -> bool:
    """Whether the words go on "on the interval C", "in x ∈ C" or "for x > 0"."""
    if re.match(r"(?:on|over|within|throughout)\b", rest):
        return not _is_everywhere(following) or not re.fullmatch(r"\w+(?: all(?: of)?)?", rest)
    if re.search(r"\b(?:on|over|within|throughout|from|domain)\b", clause := _CLAUSE_END.split(rest)[0]):
        return not (_is_everywhere(following) and re.search(r"\b(?:on|over|from|domain)(?: all(?: of)?)?$", clause))
    if _ELSEWHERE.match(rest) or re.search(r"\bor\b", clause):
        return True
    if following is None or not re.fullmatch(r"in(?: the \w+)?|for(?: all| any| each| every)?", rest):
        return False
    if following.op != "chain":
        return following.op == "bracket"
    indices = {name for subject in subjects for name in index_letters(subject)}
    return not (following.text == "\\in" and is_space(following.args[1]) or indices & free_keys(following))


def _is_everywhere(among: Node | None) -> bool:
    return among is not None and REALS in (among, *among.args[: among.op == "power"])


def _is_graded(name: str) -> bool:
    return " " in name


def _is_confined(words: str, subjects: list[Node], following: Node | None) -> bool:
    """Whether what follows "L-smooth" may name a set, a norm or one variable, or show that it is of no function."""
    rest = properties(words)[1]
    link, clause = words[: words.rfind(rest)].rstrip(), _CLAUSE_END.split(rest)[0].strip()
    if link.endswith(","):
        return bool(re.match(r"with respect|w\.?r\.?t|relative|on\b|both|but\b", clause))
    if clause == "on" and _is_everywhere(following) or "Euclidean norm" in clause:
        return False
    if clause.endswith("respect to the") and following == tree("lower", symbol("\\ell"), number(2)):
        return False
    if re.fullmatch("for (?:all|each|every|any|some)", clause):
        return any(map(index_letters, subjects)) == clause.endswith("some")
    is_noun = bool(link and clause) and not link.endswith(" and") and not _OF_FUNCTION.match(clause)
    return is_noun or bool(_CONFINING.search(clause))


def _of_functions(names: list[str], lead: str, after: str) -> list[str]:
    """What "the gradient of f is L-Lipschitz" says of f. "The domain of f is convex" says nothing."""
    owner = _OWNER.search(lead) if after.startswith(("is", "has")) else None
    if owner is None:
        return names
    slopes = [name for name in names if name.startswith("lipschitz ") and owner[1] in ("gradient", "derivative")]
    slopes = [name.replace("lipschitz", "smooth", 1) for name in slopes if FORMULA not in owner[0]]
    return [*slopes, *(name for name in names if not _is_graded(name) and name not in (*OF_FUNCTIONS, "closed"))]


class Description:
    """The words before and after some symbols. The formula that follows may complete them."""

    def __init__(self, subjects: list[Node], before: str, after: str, following: Node | None, *, lead: str) -> None:
        """`lead` is all of the sentence before them. In a list after "let", "be" may be left out."""
        in_list = bool(re.search(r"\b[Ll]et\b", lead))
        head, found = closing_properties(_CLAUSE_START.split(before[-200:])[-1])
        noun = re.split(r"[^\w.'-]", head.lower())[-1].strip(".")
        later, rest = properties(after.removeprefix("consist of").removeprefix("consists of"))
        is_said = bool(_COPULA.match(after)) or in_list and bool(later and after[:1] != "," or re.match("an? ", after))
        if not is_said or _HEDGE.match(rest):
            later, rest = [], "hedged" * is_said
        if noun in ("not", "no", "non", "non-") or _COMPOSITE.search(before):
            found = []
        names = [name for name in found if name in KINDS or not _WEAKENING.fullmatch(noun)]
        is_qualified = not _is_plain(noun) and not re.match(
            r"(?:an?|the|any) ", before[before.rfind(head) + len(head) :].strip()
        )
        if is_qualified or _COPULA.match(before) and FORMULA in lead or " gradient" in before:
            names = [name for name in names if not _is_graded(name)]
        own = _of_functions(_its_own(later, after, rest), lead, after)
        if _COPULA.match(after) and not after.startswith("be") and is_operand(lead, after):
            own = [name for name in own if name in _SORTS or name.startswith("smooth ") and name not in later]
        if is_in_a_condition(lead, after):
            own = [name for name in own if name not in _OF_LAWS]
        names = _unrestricted([*names, *own], after, rest, following)
        self.domain = _domain([*found, *later], rest if is_said else after, following)
        is_placed = not (is_said or self.domain) and _PLACED.match(after) and "function" in found
        is_placed = is_placed and _is_on_a_part(subjects, after, following)
        is_declared = self.domain and not rest.startswith(("on", "over"))  # those two are read as phrases
        if is_placed or not is_declared and _is_on_a_part(subjects, rest, following) or opens_with_a_set(lead):
            is_value = {*names} & {*_SORTS} - {"function"} or rest.startswith("in")
            names = [name for name in names if name not in (*OF_FUNCTIONS, *_LOCAL * (not is_value))]
        if any(map(_is_graded, names)) and _is_confined(after, subjects, following):
            names = [name for name in names if not _is_graded(name)]
        if is_said and (kind := _NOUN.match(rest)):
            names.append("vector" if kind[1].startswith("vector") else "matrix")
        if "random" in names and noun == "rademacher" or is_said and rest.lower().startswith("rademacher"):
            names, noun, rest = [*names, "signs"], "", properties(rest.partition(" ")[2])[1] if is_said else rest
        completed = _completed(subjects, names, rest, following) if following else None
        ending = _ENDS.search(rest)
        goes_on = _RELATIVE.match(rest) or (ending and _says_more(rest[: ending.start()]))
        self.is_matrix = "matrix" in names and "complex" not in names
        self.subjects, self.takes_following = subjects, completed is not None
        self.statements = _statements(subjects, names) if completed is None else completed
        self.unread = (
            all(map(name_of, subjects))
            and not _is_plain(noun)
            and not head.endswith((".", ":"))
            or (completed is None and bool(goes_on))
            or len(names) < len(found) + len(later)
        )

    def facts(self, said: Fact) -> Iterator[Fact]:
        yield from (fact for statement in self.statements for fact in facts_of(statement, said))
        for subject in filter(name_of, self.subjects) if self.domain else ():
            yield replace(said, kind="obscure", subject=subject, tree=tree("on", self.domain or NOTHING))
        if self.unread:
            yield from obscured({name for subject in self.subjects for name in _described(subject)}, said, "described")


def _described(subject: Node) -> set[str]:
    """Words about an expression, such as "X^T X is small", bear on all its letters."""
    return {name_of(subject)} if name_of(subject) else set(free_keys(subject)) - index_letters(subject)


def _is_plain(word: str) -> bool:
    return word in _PLAIN or word.removesuffix("s") in _PLAIN


def _statements(subjects: list[Node], names: list[str]) -> list[Node]:
    if set(names) & {"random", "function", "vector", "matrix", "integer", "class"}:
        names = [name for name in names if name != "real"]
    if "integer" in names and "positive" in names:
        names = ["natural", *(name for name in names if name not in ("integer", "positive"))]
    if "function" in names:
        names = [name for name in names if name != "constant"]
    if not any(subject.op in ("lower", "upper", "bracket") for subject in subjects) and len(subjects) == 1:
        names = [
            name for name in names if name not in ("independent", "uncorrelated", "orthogonal") or "matrix" in names
        ]
    plain = all(name_of(name) for subject in subjects for name in members(subject))
    names = [
        name for name in names if plain or name not in ("function", "vector", "matrix", "real", "constant", "random")
    ]
    return [statement for name in names for statement in attributed(subjects, name)]


def _completed(subjects: list[Node], names: list[str], rest: str, following: Node) -> list[Node] | None:
    others = [name for name in names if name not in ("function", "class", "independent", "iid", "real")]
    if not rest and following.text == "\\to" and {"function", "class"} & set(names):
        kind = "class" if "class" in names else "function"
        return [*attributed(subjects, kind, following), *_statements(subjects, others)]
    if rest in ("of", "from", "with") and names[-1:] in (["independent"], ["uncorrelated"]):
        return [*_statements(subjects, names[:-1]), *attributed(subjects, names[-1], following)]
    if rest == "subset of":
        return [*attributed(subjects, "class", following), *_statements(subjects, others)]
    if rest == "copies of" and names[-1:] in (["independent"], ["iid"]):
        return attributed(subjects, "copies", following)
    is_set = following.op in ("power", "product", "bracket") or key(following).startswith(
        ("\\mathbb", "\\mathcal", "\\Theta", "\\Omega")
    )
    if _TOWARDS.fullmatch(rest) and rest != "of" and is_set:
        return [*_statements(subjects, others), *(chain(subject, "\\in", following) for subject in subjects)]
    return None


def moment_named(subject: Node, before: str, variable: Node, said: Fact) -> Fact | None:
    """The definition in "with mean μ", said of a random variable."""
    found = _MOMENT.search(before)
    if re.search(r"\b(?:whose|its|their) (?!mean|variance|expect)", before):
        return None
    if not found or found[1] not in _MOMENTS or (subject.op == "power") != (found[1] == "variance"):
        return None
    first = variable._replace(args=(variable.args[0], number(1))) if variable.op in ("lower", "upper") else variable
    moment = tree("moment", tree("bracket", first, text="[]"), text=f"{_MOMENTS[found[1]]} -")
    return replace(said, kind="definition", subject=subject, tree=moment)


def related(subject: Node, words: list[str], others: list[Node]) -> Node | None:
    """What the words say of a letter and the next formulas: "between a and b", "minimises R over H"."""
    if len(others) > 1 and words[0].endswith("between") and words[1] == "and":
        return tree("chain", others[0], subject, others[1], text="\\le \\le")
    found = _OPTIMISES.fullmatch(words[0])
    if not (found and others and key(subject) and (key(others[0]) or others[0].op == "call")):
        return None
    function = others[0]
    slot = called(function).args[0] if function.op == "call" else symbol("h''")
    value = function if function.op == "call" else tree("call", function, tree("bracket", slot, text="()"))
    among = chain(slot, "\\in", others[1]) if others[1:] and words[1] in ("over", "in", "on", "among") else slot
    return chain(subject, ":=", tree("binder", value, among, NOTHING, text=f"arg{found[1]}"))
