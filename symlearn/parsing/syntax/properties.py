"""The words that can be said of a symbol."""

import re

# The longer phrases come first. A phrase with no property says nothing that matters.
_PHRASES = (
    (r"independent(?:ly)?,? (?:and )?identically distributed|i\.? ?i\.? ?d\b\.?", "iid"),
    (r"identically distributed|(?:have|has) the same (?:law|distribution)", "identical"),
    (r"(?:mutually |jointly )?independent", "independent"),
    (r"rademacher(?= *$|,| random| variables?| signs?)", "rademacher"),
    (r"(?:with |has |have )?(?:zero[ -]mean|mean[ -]zero)(?! and (?:\w+ )?(?:co)?variance)", "centred"),
    (r"uncorrelated", "uncorrelated"),
    (r"positive[ -]?semi[ -]?definite|p\.?s\.?d\b\.?|non-?negative[ -]definite", "positive_semidefinite"),
    (r"positive[ -]definite|s\.?p\.?d\b\.?", "positive_definite"),
    (r"symmetric", "symmetric"),
    (r"invertible|non-?singular", "invertible"),
    (r"(?:of |with |has )?full column rank", "full_column_rank"),
    (r"orthogonal(?! (?:project|complement))", "orthogonal"),
    (r"idempotent", "idempotent"),
    (r"integrable", "integrable"),
    (r"differentiable", "differentiable"),
    (r"convex", "convex"),
    (r"concave", "concave"),
    (r"closed(?! (?:under|form))", "closed"),
    (r"compact", "compact"),
    (r"(?:pairwise |mutually )?disjoint(?! (?:union|from))", "disjoint"),
    (r"finite sets?(?! of functions)", "finite"),
    (r"(?:strictly )?positive", "positive"),
    (r"non[ -]?negative", "nonnegative"),
    (r"(?:strictly )?negative", "negative"),
    (r"non[ -]?zero", "nonzero"),
    (r"non[ -]?empty", "nonempty"),
    (r"complex(?:[ -]valued| numbers?|(?= (?:vector|matri|variable|random)))", "complex"),
    (r"natural numbers?", "natural"),
    (r"integers?", "integer"),
    (r"random(?: variables?)?", "random"),
    (r"sets? of functions", "class"),
    (r"(?:(?<=convex )|(?<=closed )|(?<=compact )|(?<=disjoint ))sets?", ""),  # alone it may be a verb
    (r"functions?", "function"),
    (r"events?", "event"),
    (r"(?:column )?vectors?", "vector"),
    (r"matri(?:x|ces)", "matrix"),
    (r"square", "square"),
    (r"(?:deterministic|non-?random|constants?)", "constant"),
    (r"real(?:[ -]valued)?(?: numbers?)?|reals|scalars?|numbers?", "real"),
    (r"an?|the|any|every|all|each|some|two|three|both|and|also|arbitrary|fixed|given|is|are|be|variables?", ""),
    (r"(?:a )?sequences?(?: of)?|measurable|(?:with|having|has|have) (?:a )?finite (?:means?|variances?)|finite", ""),
)
_PHRASE = re.compile(r"[ ,]*(?:" + "|".join(f"({pattern})" for pattern, _ in _PHRASES) + r")(?![\w-])", re.IGNORECASE)

# These have a constant, as in "$L$-smooth". What stands there in C¹-smooth or ℓ₁-Lipschitz is none.
GRADED = ("lipschitz", "smooth", "strongly_convex")
OF_FUNCTIONS = ("convex", "concave", "differentiable", *GRADED)
GRADE = r"[-–]{1,2} ?(?:Lipschitz|smooth|strongly[ -]convex|sub-?[Gg]aussian)\b"
_CONSTANT = r"(?:\$(?!(?:\\math\w+[{ ])?C\}?\^|\\ell_|\\\||\\lVert)[^$,<>=]+\$|\d+(?:\.\d+)?|[^\W\d_])"
_LIPSCHITZ = r"Lipschitz(?:[ -]continuous)?"
_GRADED = re.compile(
    rf"""[ ,]*(?P<has>(?:has|have|having|with)\ (?:an?\ )?)?(?P<constant>{_CONSTANT})[-–]{{1,2}}\ ?
    (?(has)(?P<lipschitz_gradient>{_LIPSCHITZ}\ (?:gradients?|derivative))
    |(?:(?P<lipschitz>{_LIPSCHITZ}(?![ -](?:continuous|differentiable|gradient|derivative)))
    |(?P<smooth>smooth)|(?P<sub_gaussian>sub-?[Gg]aussian)|(?P<strongly_convex>strongly[ -]convex)))(?![\w-])""",
    re.VERBOSE,
)


def properties(words: str) -> tuple[list[str], str]:
    """What the start of the words says, and the words after that. A constant follows its property, after a space."""
    found, at = [], 0
    while match := _GRADED.match(words, at) or _PHRASE.match(words, at):
        if match.re is _GRADED:
            found.append(f"{match.lastgroup} {match['constant'].strip('$')}")
        else:
            found.append(_PHRASES[(match.lastindex or 1) - 1][1])
        at = match.end()
    return [name for name in found if name], words[at:].strip(" ,.")


def closing_properties(words: str) -> tuple[str, list[str]]:
    """The words before the longest ending that can be read, and what that ending says."""
    for word in list(re.finditer(r"\S+", words))[-12:]:
        found, rest = properties(words[word.start() :])
        if not rest:
            return words[: word.start()].strip(), found
    return words.strip(), []
