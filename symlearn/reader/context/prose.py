"""The inline formulas of one sentence, as far as they declare or describe symbols."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from ...parsing.declarations import facts_of, is_declaration, members, saying
from ...parsing.meaning.facts import Fact, name_of
from ...parsing.meaning.sets import REALS
from ...parsing.meaning.usage import usage_of
from ...parsing.source.tokens import tokenise, written
from ...parsing.syntax.atoms import FORMULA, Atoms
from ...parsing.syntax.conditions import FOR_ALL, FOR_SOME, families, is_condition, statements_in
from ...parsing.syntax.displays import Clause, trimmed
from ...parsing.syntax.operators import is_space
from ...parsing.syntax.properties import OF_FUNCTIONS, closing_properties, properties
from ...parsing.syntax.tree import NOTHING, Node, chain, free_keys, key, tree
from ...parsing.syntax.typesetting import atoms_in
from .chains import Chains, has_other_sense
from .clauses import EXCHANGED, is_outright, is_subject
from .cues import Stance, first_unread, stance_after, stance_at
from .dependence import tie
from .descriptions import Description, moment_named, related
from .laws import law_in_words
from .phrases import MOST_FORMULAS, Words, decomposed, phrased
from .scopes import PROOFS, THEOREMS, is_optimum, restricts
from .sentences import Sentence

_LONGEST_LIST = 12  # subjects of one description
_AFTERWORD = re.compile(
    r"[\s,]*(?:where|with|for|whenever|provided|if|when|since|because|as long|assuming|here)\b", re.I
)
_WEIGHTY = re.compile("disjoint|closed|compact|Lipschitz|smooth|strongly")  # often said of what has no letter there
_EUCLIDEAN = re.compile(r"(?:\\ell|L)_\{?2\}?")
_RANGING = re.compile(r"\b(?:for(?: all| any| each| every)?|in|when(?:ever)?|if|as long as)$", re.IGNORECASE)
_EXISTS = re.compile(r"\b[Tt]here (?:is|exists?) (?:[\w-]+ ){0,4}$")
_AT_ONE_POINT = re.compile(r"\s*(?:at (?:the|some|an?)|(?:at|for) (?:this|that|one)) ")
_VERB = re.compile(r"\s*(?:is|be|has)\b")
_ANY = re.compile(r"\b(?:any|all|every|each|arbitrary)\b")
_FINITE_VERB = re.compile(r"(?:is|are|has|have|lies|m(?:in|ax)imi[sz]es)\b")
_AFTER_A_RANGE = re.compile(r"$|[,.:;)]|(?:and|we|it|there|then|the|one|holds?|is|are|this|for|if|let|by|so)\b")
_NARROWED = re.compile(
    r"\b(?:any|all|every|each) (?:unit|small|large|such|other|nearby|interior|(?!fixed|variable|measurable)"
    r"\w{3,}(?:[ai]ble|ed))(?: [\w-]+)?$"
)
_SHARED_SET = re.compile(r"[^\ufffc.;]*\band \ufffc [^\ufffc.;,]*\b(?:on|over) ")
_IS_LIPSCHITZ = re.compile(r"is (?:\$[^$]*\$|\S+)-Lipschitz\b")
_INDICES = frozenset("ijklnt")
_AS_BEFORE = re.compile(r"\bas (?:above|before|in|defined)\b")
_INTRODUCING = re.compile(r"\b(?:let|fix|take|consider|choose|pick)\b[^\ufffc]*$", re.IGNORECASE)


def _subjects(statements: Iterable[Node]) -> list[Node]:
    """What the words round a formula may be about."""
    found: list[Node] = []
    for statement in statements:
        if not is_condition(statement):
            found.append(statement)
        elif statement.text == "=" and any(part.op == "dots" for part in statement.args[1].args):
            found += statement.args[1].args  # S = (Z_1, ..., Z_m)
        elif is_declaration(statement):
            found += [side for side in statement.args[: 1 + (statement.args[0].op == "number")] if free_keys(side)]
    return found


def _spoken_of(statements: tuple[Node, ...]) -> list[Node]:
    """With all the members of λ_1 ≥ ... ≥ λ_n."""
    is_list = len(statements) == 1 and statements[0].op == "chain" and Node("dots") in statements[0].args
    return [side for side in statements[0].args if side.op != "number"] if is_list else _subjects(statements)


def _named_list(atoms: Atoms) -> tuple[Node, ...]:
    """`... = (Z_1, ..., Z_n)`, whatever the name on the left."""
    pieces, signs = Clause(list(atoms)).cut("relation")
    listed = statements_in(pieces[-1]) if [sign.text for sign in signs] == ["="] else ()
    is_list = listed and listed[0].text[:1] == "(" and any(part.op == "dots" for part in listed[0].args)
    return (chain(NOTHING, "=", listed[0]),) if is_list else ()


class Prose:
    def __init__(self, sentence: Sentence, chains: Chains) -> None:
        sentence = _with_quantifiers(sentence)
        self.sentence, self.chains, self.scopes = sentence, chains, chains.scopes
        self.stances = [stance_at(sentence, at) for at in range(len(sentence.parts))]
        self.atoms = {at: atoms_in(part.tokens) for at, part in enumerate(sentence.parts) if part.kind == "inline"}
        self.statements = {at: statements_in(trimmed(atoms)) or _named_list(atoms) for at, atoms in self.atoms.items()}
        self.subjects = {at: _subjects(statements) for at, statements in self.statements.items()}
        self.sizes = {at: self.statements[at][0] for at in self.atoms if self._is_size(at)}
        self.subjects |= {at: [] for at in self.sizes}
        for at in filter(self._names_a_function, self.atoms):
            self.stances[at] = self.stances[at]._replace(cue="introduces", near=True)
        self.variables: list[Node] = []  # those that the sentence has called random
        self.general: set[str] = set()  # the letters that it speaks of all values of

    @property
    def unread(self) -> str:
        """A word that may say something of the letters, and that no description has accounted for."""
        word = first_unread(" ".join(_without_properties(words) for words in self.sentence.words))
        return word or ((found := _WEIGHTY.search(" ".join(self.sentence.words))) and found[0]) or ""

    def in_order(self) -> list[int]:
        """What follows a formula under "where" or "for" is read before it."""
        parts, words = self.sentence.parts, self.sentence.words
        order = list(range(len(parts)))
        for at, part in enumerate(parts[:-1]):
            is_hypothesis = part.kind == "inline" and self.stances[at].declares
            is_hypothesis |= part.kind == "inline" and bool(_EXISTS.search(words[at]))
            if (
                part.kind == "comment"
                or is_hypothesis
                or parts[at + 1].kind != "inline"
                or not _AFTERWORD.match(words[at + 1])
            ):
                continue
            later = range(at + 2, len(parts))
            ends = (k for k in later if parts[k].kind == "display" or stance_after(words[k]).cue == "concludes")
            end = next(ends, len(parts))
            order.remove(at)
            order.insert(max(order.index(k) for k in range(at + 1, end)) + 1, at)
        return order

    def introduce(self, at: int) -> None:
        """A letter that the words bring in anew has done with what was assumed of it before."""
        stance, before = self.stances[at], self.sentence.before(at)
        names = {name_of(name) for subject in self.subjects[at] for name in members(subject)} - {""}
        is_any = bool(_ANY.search(self.sentence.words[at][-30:]) or _ANY.search(self.sentence.words[at + 1][:20]))
        is_listed = stance.near and bool(_INTRODUCING.search(before.rstrip("\ufffc and,")))
        if names and (is_any or is_listed or stance.assumes):
            is_let = is_listed and stance.assumes and not _AS_BEFORE.search(self.sentence.words[at + 1])
            anew = is_listed and (is_any or before.startswith("Now"))
            self.scopes.renew(names, afresh=is_listed or is_any, anew=anew, is_let=is_let)
        if re.search(r"\b[Rr]eplace$", before) and re.match(r"\s*(?:by|with)\b", self.sentence.words[at + 1]):
            self.scopes.doubt(names)
        self.general |= names if is_any and stance.cue == "ranges" else set()
        is_bare = all(map(key, self.statements[at])) or stance.cue != "ranges"
        if is_any or stance.cue == "ranges":
            self.chains.alone -= names
        elif is_bare:
            self.chains.alone |= names
        if _AT_ONE_POINT.match(self.sentence.words[at + 1]):
            calls = (part for whole in self.statements[at] for part in whole.walk() if part.op == "call")
            self.chains.alone.update(key(part) for call in calls for part in call.args[1].args if key(part))

    def names_witness(self, at: int) -> bool:
        """Whether "for some" follows a formula, with a letter that is no index of it and is new to the document."""
        names, source = self.subjects.get(at + 1, []), self.sentence.parts[at].tokens
        is_index = any(re.search(rf"[_^][{{(]*{re.escape(key(name))}", written(source)) for name in names)
        is_new = all(key(name) and not self.scopes.known.about(key(name), "claim", "definition") for name in names)
        return bool(names) and self.sentence.words[at + 1].strip().endswith("for some") and is_new and not is_index

    def _names_a_function(self, at: int) -> bool:
        """As in "then h(x) = ... is convex". If h has a definition, that is a claim about it."""
        statements, after = self.statements[at], self.sentence.words[at + 1]
        if self.stances[at].cue != "concludes" or len(statements) != 1 or statements[0].text not in ("=", "\\equiv"):
            return False
        head = statements[0].args[0]
        is_defined = any(fact.certain for fact in self.scopes.known.about(name_of(head), "definition"))
        return head.op == "call" and not is_defined and after.split()[:1] == ["is"] and bool(properties(after)[0])

    def _is_size(self, at: int) -> bool:
        """Whether it is the formula of "an $m \\times n$ matrix"."""
        statements = self.statements[at]
        is_product = len(statements) == 1 and Node("times", "\\times") in statements[0].args
        return is_product and "matrix" in properties(self.sentence.words[at + 1].strip())[0]

    def declare(self, at: int) -> bool:
        """Take a formula as facts, if that is all it is. True if nothing in it is left to check."""
        statements, formula, stance = self.statements[at], self.sentence.parts[at], self.stances[at]
        if any(map(has_other_sense, self.atoms[at])):
            return False
        if not statements or not all(map(is_condition, statements)) or statements[0].text == "\\to":
            return len(statements) > 1 or bool(statements and statements[0].text == "\\to")
        said = saying(written(formula.tokens).rstrip(".,"), formula.place, "prose", certain=stance.declares)
        if statements[0].text == "=" and key(statements[0].args[0]).startswith("\\mathbb"):
            self.scopes.mention([key(statements[0].args[0])], replace(said, kind="described"))
            return True
        is_list = (
            statements[0].text == "="
            and bool(_subjects(statements[:1]))
            and "mathcal" not in statements[0].args[0].text
        )
        is_compound = stance.assumes and all(statement.op in ("binder", "and") for statement in statements)
        is_concluded = stance.cue == "concludes" and statements[0].text.split()[:1] not in (["\\in"], ["\\sim"], [":"])
        if not (is_list or is_compound or all(map(is_declaration, statements)) and not is_concluded):
            return False
        for fact in (fact for statement in statements if not is_list for fact in facts_of(statement, said)):
            self._state(fact, stance)
        return True

    def _state(self, fact: Fact, stance: Stance) -> None:
        """What kind of thing a letter is outlasts the sentence, and holds even where its bounds are only mentioned."""
        is_bound = (
            fact.kind in ("condition", "definition") or fact.kind == "type" and fact.tree.op not in ("symbol", "power")
        )
        if is_bound and stance.doubted:
            if fact.kind == "type":
                self.scopes.vary(fact.name)
            self.scopes.mention(fact.names, replace(fact, kind="lapsed"))
        else:
            self.chains.add(
                fact, (stance.life or "paragraph" * (not fact.certain and fact.tree.op == "chain")) * is_bound
            )

    def _joins(self, at: int) -> bool:
        """Whether a formula and the next are described together."""
        both = self.subjects.get(at) and self.subjects.get(at + 1)
        is_singular = bool(both) and self.sentence.words[at + 2].split()[:1] == ["is"]
        return bool(both) and not is_singular and self.sentence.words[at + 1].strip(" ,") in ("and", "")

    def _listed_after(self, at: int) -> tuple[list[Node], int]:
        """The letters in the formulas that come next, as in "of $X$, $Y$ and $Z$", and the last of those formulas."""
        words, listed, end = self.sentence.words, list[Node](), at
        while self.subjects.get(end + 1) and not any(map(is_condition, self.statements[end + 1])):
            link = " ".join(words[end + 1].split())
            if end > at and (link.strip(" ,") not in ("and", "") or _VERB.match(words[end + 2])):
                break
            if end > at and link != "and" and key(listed[-1]) == key(self.statements[end + 1][0]):
                return [], at  # dots between two formulas leave no mark in the words
            end += 1
            listed += self.statements[end]
        return listed, end

    def _ending(self, at: int) -> str:
        """The words after a formula, or none if they only lead to another clause."""
        words = [" ".join(part.split()) for part in self.sentence.words[at + 1 : at + 3]]
        return "" if words[1:] and words[0].strip(", ") == "and" and _VERB.match(words[1]) else words[0]

    def _tie(self, subject: Node, at: int, said: Fact, stance: Stance) -> bool:
        """Take "is a copy of" or "is a function of" with the list after it, if that is what the words say."""
        after, (listed, end) = " ".join(self.sentence.words[at + 1].split()), self._listed_after(at)
        statement = tie(subject, after, listed, self._ending(end), self.scopes.known)
        if statement and after.endswith(" of"):
            shown = ", ".join(written(part.tokens) for part in self.sentence.parts[at + 1 : end + 1])
            said = replace(said, text=f"{said.text} {shown}")
            self.subjects |= {k: [] for k in range(at + 1, end + 1)}
        for fact in facts_of(statement, said) if statement else ():
            self._state(fact, stance)
        return statement is not None

    def _is_stated(self, first: int, stance: Stance) -> bool:
        """Whether a phrase may be taken. Not from what a theorem concludes, which its proof would then assume."""
        enclosing = self.scopes.innermost(THEOREMS | PROOFS)
        is_concluded = not stance.declares and enclosing and enclosing.kind in THEOREMS
        return not (stance.doubted or is_concluded) and is_outright(self.sentence.before(first))

    def _ranged(self, own: range) -> frozenset[str]:
        """The letters that the sentence confines, but for those in the formulas that are described."""
        found = (
            statement
            for at, statements in self.statements.items()
            if at not in own and _RANGING.search(self.sentence.before(at))
            for statement in statements
            if statement.op == "chain" and not (statement.text == "\\in" and is_space(statement.args[1]))
        )
        sides = (side for statement in found for side in statement.args[: 1 + (statement.args[0].op == "number")])
        return frozenset(name for side in sides for name in free_keys(side))

    def _phrased(self, subjects: list[Node], first: int, at: int, said: Fact) -> list[Fact]:
        sentence, later = self.sentence, range(at + 1, min(at + MOST_FORMULAS, len(self.sentence.parts)))
        is_euclidean = bool(first and _EUCLIDEAN.fullmatch(written(sentence.parts[first - 1].tokens)))
        before = sentence.before(first).replace(f"{FORMULA} norm", "Euclidean norm" if is_euclidean else "other norm")
        after = " ".join(FORMULA.join(sentence.words[at + 1 : later.stop + 1]).split())
        formulas = [_spoken_of(self.statements.get(k, ())) for k in later] + [[]] * MOST_FORMULAS
        words = Words(before, after, formulas, self._ranged(range(first, at + 1)))
        return [fact for subject in subjects for found in phrased(subject, words) for fact in facts_of(found, said)]

    def name_factors(self, at: int, atoms: Atoms) -> None:
        """Of a decomposition that the sentence names."""
        sentence, part = self.sentence, self.sentence.parts[at]
        words = f"{sentence.before(at)} {sentence.after(at)}"
        is_stated = not self.stances[at].doubted and is_outright(sentence.before(at))
        if not is_stated or not re.search("ecomposition|SVD|pectral", words):
            return
        said = saying(f"the decomposition {written(part.tokens)}", part.place, "prose", certain=False)
        for statement in (found for whole in statements_in(trimmed(atoms))[:1] for found in decomposed(words, whole)):
            for fact in facts_of(statement, said):
                self.chains.add(fact)

    def _law(self, subjects: list[Node], at: int, after: str, said: Fact, stance: Stance) -> str:
        """Take a law that the words name, with its parameters. Gives the words that are left to read."""
        lone = takewhile(lambda found: len(found) == 1, (self.statements.get(k, ()) for k in (at + 1, at + 2)))
        later = (" ".join(words.split()) for words in self.sentence.words[at + 2 : at + 4])
        law = law_in_words(subjects, [after, *later], [found[0] for found in lone])
        if law is None:
            return after
        for fact in (fact for statement in law.statements for fact in facts_of(statement, said)):
            self._state(fact, stance)
        self.subjects |= {k: [] for k in range(at + 1, at + 1 + law.formulas)}
        return law.properties

    def describe(self, at: int) -> None:
        if not self.subjects[at] or self._joins(at):
            return
        sentence, first = self.sentence, at
        while first > at - _LONGEST_LIST and self._joins(first - 1):
            first -= 1
        subjects = families([subject for k in range(first, at + 1) for subject in self.subjects[k]])
        for subject in subjects:
            self.scopes.known.called |= usage_of(subject).called
        before, after = (" ".join(sentence.words[k].split()) for k in (first, at + 1))
        size, last = None, at
        if at + 1 in self.sizes and not properties(after)[1]:
            size, last = self.sizes[at + 1], at + 1
            after = " ".join([after, *sentence.words[at + 2].split()])
        elif first - 1 in self.sizes and not properties(before)[1]:
            size, before = self.sizes[first - 1], " ".join([*sentence.words[first - 1].split(), before])
        shown = ", ".join(written(part.tokens) for part in sentence.parts[first : at + 1])
        text = " ".join([*before.split()[-3:], shown, *re.split(r"[.,;:] ", after)[0].split()[:8]]).strip(" .,")
        stance = self.stances[first - (first - 1 in self.sizes)]
        stance = stance._replace(doubted=stance.doubted or self.stances[at].doubted)
        said = saying(text, sentence.parts[at].place, "prose", certain=stance.declares)
        if len(subjects) == len(self.variables) == 1 and name_of(subjects[0]):
            named = moment_named(subjects[0], before, self.variables[0], said)
            if named and not self.scopes.known.about(named.name, "definition"):
                self.chains.add(named, "sentence" * (stance.life == "sentence"))
                return
        if len(subjects) == 1 and not before.endswith(" of") and self._tie(subjects[0], at, said, stance):
            return
        is_stated = self._is_stated(first, stance)
        phrases = self._phrased(subjects, first, at, said) if is_stated else []
        lead = sentence.before(first - (first - 1 in self.sizes))
        if _IS_LIPSCHITZ.match(after):  # said of the gradient of f, it is a property of f
            lead = re.sub(r"\b[Tt]he (?:gradient|derivative) of$", "", lead)
        is_plain = not _FINITE_VERB.match(after) or is_subject(lead, after) and is_outright(lead)
        is_plain = is_plain and not self._is_qualified_later(at)
        others = [found[0] for k in (at + 1, at + 2) if len(found := self.statements.get(k, ())) == 1]
        if is_stated and is_subject(sentence.before(first), after):
            after = self._law(subjects, at, after, said, stance)
        if statement := related(subjects[-1], [after, *(w.strip() for w in sentence.words[at + 2 : at + 3])], others):
            for fact in facts_of(_within_its_set(statement, self.statements[at]), said):
                self._state(self._doubted_off_domain(fact) if is_plain else _doubted(fact), stance)
            self.subjects |= {k: [] for k in range(at + 1, at + 1 + len(others))}
            after = ""
        following = next(iter(self.statements.get(last + 1, ())), None)
        if (
            following
            and after.endswith("independent of")
            and re.match(r"\s*(given|conditional)", sentence.words[last + 2])
        ):
            after = after.removesuffix("of") + "given"
        description = Description(subjects, before, after, following, lead=sentence.before(first))
        if description.takes_following:
            self.subjects[last + 1] = []
        elif _narrows(before, after, following):
            names = self.general & {name_of(name) for subject in subjects for name in members(subject)}
            self.general -= names
            self.chains.alone |= names - _INDICES
        if size and description.is_matrix:
            description.statements[:0] = [
                chain(name, "\\in", tree("power", REALS, size)) for name in subjects if key(name)
            ]
        for fact in description.facts(said):
            self.variables += [fact.subject] * (fact.kind == "random" and fact.subject not in self.variables)
            self._state(fact if is_plain else _doubted(fact), stance)
        for fact in map(self._doubted_off_domain, phrases):
            is_assumed = restricts(fact) or is_optimum(fact) or fact.kind == "definition" and stance.life == "sentence"
            self.chains.add(fact, (stance.life or "paragraph" * (not fact.certain)) * is_assumed)

    def _is_qualified_later(self, at: int) -> bool:
        """As by the end of "f is convex and g is concave on C", or by "or vice versa"."""
        after, among = self.sentence.after(at), self.statements.get(at + 2, ())
        is_shaped = {*properties(after)[0]} & {*OF_FUNCTIONS}
        is_shared = is_shaped and _SHARED_SET.match(after) and not any(map(is_space, among))
        return bool(is_shared or re.search(EXCHANGED, after))

    def _doubted_off_domain(self, fact: Fact) -> Fact:
        """A minimiser is read as one over the whole space, where the function may be declared on less."""
        is_free = is_optimum(fact) and key(fact.tree.args[1])
        said = (old for name in free_keys(fact.tree) for old in self.scopes.known.about(name, "function"))
        return _doubted(fact) if is_free and any(not is_space(s) for old in said for s in old.tree.args[:1]) else fact


def _doubted(fact: Fact) -> Fact:
    return replace(fact, certain=False) if restricts(fact) or fact.kind == "definition" else fact


def _narrows(before: str, after: str, following: Node | None) -> bool:
    """Whether words that give no condition confine "for all x", as "in the unit ball" does."""
    is_condition_next = following is not None and is_condition(following)
    is_read = is_condition_next and re.fullmatch(r",? ?(?:with|such that|satisfying|where|for which|s\.t\.)", after)
    return bool(_NARROWED.search(before)) or not (is_read or _AFTER_A_RANGE.match(after))


def _within_its_set(statement: Node, declared: tuple[Node, ...]) -> Node:
    """In "let h ∈ H minimise R", the minimum is over H."""
    optimum = statement.args[1]
    if optimum.op != "binder" or not key(optimum.args[1]) or declared[0].text != "\\in":
        return statement
    body, slot, above = optimum.args
    optimum = optimum._replace(args=(body, chain(slot, "\\in", declared[0].args[1]), above))
    return statement._replace(args=(statement.args[0], optimum))


def _without_properties(words: str) -> str:
    return closing_properties(properties(words.strip())[1])[0]


def _with_quantifiers(sentence: Sentence) -> Sentence:
    """With a hypothesis such as "$a_i > 0$ for all $i = 1, \\dots, n$" made one formula."""
    merged, quantified = Sentence(sentence.words[:1], [], sentence.cited), False
    for part, words in zip(sentence.parts, sentence.words[1:], strict=True):
        link = " ".join(merged.words[-1].split()).strip(", ")
        last = merged.parts[-1] if merged.parts and merged.parts[-1].kind == part.kind == "inline" else None
        letters = [token.text for token in part.tokens if token.text.lstrip("\\").isalpha() and "hat" not in token.text]
        ranges = bool(last and letters and letters[0] in re.findall(r"\\[A-Za-z]+|[^\W\d_]", written(last.tokens)))
        is_open = bool(last and written(last.tokens).count("(") > written(last.tokens).count(")"))
        is_range = bool(re.match(r"\\?\w+'? ?(,.*)?(\\in|=.*dots)", written(part.tokens)))
        quantified = ranges and (link in (*FOR_ALL, *FOR_SOME) or quantified and link == "and" and is_range)
        is_joined = quantified or is_open and link in ("and", "or")
        if last and is_joined and stance_after(merged.before(len(merged.parts) - 1)).assumes:
            tokens = (*last.tokens, *tokenise(f" \\text{{{link}}} ", part.place), *part.tokens)
            merged.parts[-1], merged.words[-1] = replace(last, tokens=tokens), words
        else:
            quantified = False
            merged.add(part)
            merged.words[-1] = words
    return merged
