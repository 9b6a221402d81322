"""The public names."""

from .certificates import CertificateError, save_certificate, verify_certificate
from .checking.claims import check
from .checking.derivation import Derivation
from .checking.errors import CannotCompute, UnknownTheorem
from .checking.lemmas import lemma
from .checking.methods import Cases, Choose, Induction, Let, Suppose, Witness
from .checking.operations import differentiate, minimise, solve
from .checking.registry import catalogue
from .checking.sampled import Compiled, evaluate, simulate
from .checking.sources import induction_hypothesis
from .checking.theorem import Result, theorem
from .checking.verdict import Verdict
from .fitting import fit, measure_errors
from .kernel.errors import ShapeError, SortError, SymlearnError, TooLarge
from .language.binders import Exists, ForAll, Grad, Inf, MatrixSum, Sup
from .language.classes import Hypothesis, HypothesisClass, HypothesisSequence
from .language.continuity import Continuous, Differentiable
from .language.copies import IndependentCopy
from .language.data import Distribution, Sample
from .language.definitions import define
from .language.errors import Collapsed, ContradictoryHypotheses, InvalidExpression, Unsupported
from .language.information import KL, Entropy, IsDistribution
from .language.jacobians import Hessian, Jacobian
from .language.losses import Loss
from .language.minimisers import ArgMax, ArgMin, Minimises, Projection, RegularisedERM
from .language.named_laws import Bernoulli, Density, Exponential, HasLaw, Normal, Poisson, Rademacher, Uniform
from .language.node import Hold
from .language.nodes import (
    AlmostSurely,
    Cov,
    Dot,
    E,
    Independent,
    Indicator,
    Integrable,
    Named,
    Norm,
    OpNorm,
    P,
    Pinv,
    PositiveSemidefinite,
    Rank,
    SameLaw,
    Var,
)
from .language.norms import Norm1, NormInf
from .language.rademacher import EmpiricalRademacherComplexity, RademacherComplexity, RandomSigns
from .language.recursion import Recursion
from .language.regularity import (
    ClosedSet,
    Convex,
    ConvexSet,
    Lipschitz,
    Smooth,
    StronglyConvex,
)
from .language.risks import (
    ERM,
    ApproximationError,
    BayesPredictor,
    BayesRisk,
    BestRisk,
    EmpiricalRisk,
    EstimationError,
    ExcessRisk,
    GeneralizationGap,
    Learned,
    RegressionFunction,
    Risk,
    WithHighProbability,
)
from .language.samples import BoundedDifferences, FunctionOf, Replaced, Stretch
from .language.sets import Card, Finite, Listing, Set, SetOf, Subset, Subsets, SumOver
from .language.shattering import Restriction, Shatters, VCDimensionAtMost
from .language.spaces import Space
from .language.spectra import Eigenvalue, Eigenvector, MatrixRoot, MaxEigenvalue, MinEigenvalue
from .language.stability import Algorithm, UniformlyStable
from .language.variables import (
    Event,
    EventSequence,
    IIDSequence,
    IndependentSequence,
    RandomMatrix,
    RandomSequence,
    RandomVariable,
    RandomVector,
    VectorSequence,
)
from .learning import ClosedForm, TailBound, closed_form, drop, drop_each
from .parsing import Unreadable, parse
from .publishing import Exercise, Notation, chapter, definition, exercises, latex, remark, setting, show
from .sampling.errors import BadValue, NotComputable, NoValue
from .status import Status
from .testing import assert_consistent, assert_matches, assert_proved, assert_refuted

__all__ = [
    "Algorithm",
    "AlmostSurely",
    "ApproximationError",
    "ArgMax",
    "ArgMin",
    "BadValue",
    "BayesPredictor",
    "BayesRisk",
    "Bernoulli",
    "BestRisk",
    "BoundedDifferences",
    "CannotCompute",
    "Card",
    "Cases",
    "CertificateError",
    "Choose",
    "ClosedForm",
    "ClosedSet",
    "Collapsed",
    "Compiled",
    "Continuous",
    "ContradictoryHypotheses",
    "Convex",
    "ConvexSet",
    "Cov",
    "Density",
    "Derivation",
    "Differentiable",
    "Distribution",
    "Dot",
    "E",
    "ERM",
    "Eigenvalue",
    "Eigenvector",
    "EmpiricalRademacherComplexity",
    "EmpiricalRisk",
    "EstimationError",
    "Event",
    "EventSequence",
    "ExcessRisk",
    "Exercise",
    "Exists",
    "Exponential",
    "Finite",
    "ForAll",
    "FunctionOf",
    "GeneralizationGap",
    "Grad",
    "HasLaw",
    "Hessian",
    "Hold",
    "Hypothesis",
    "HypothesisClass",
    "HypothesisSequence",
    "IIDSequence",
    "Independent",
    "IndependentCopy",
    "IndependentSequence",
    "Indicator",
    "Induction",
    "Inf",
    "Integrable",
    "IsDistribution",
    "KL",
    "Entropy",
    "InvalidExpression",
    "Jacobian",
    "Learned",
    "Let",
    "Lipschitz",
    "Listing",
    "Loss",
    "MatrixRoot",
    "MatrixSum",
    "MaxEigenvalue",
    "MinEigenvalue",
    "Minimises",
    "Named",
    "NoValue",
    "Norm",
    "Norm1",
    "NormInf",
    "Normal",
    "NotComputable",
    "Notation",
    "OpNorm",
    "P",
    "Pinv",
    "Poisson",
    "PositiveSemidefinite",
    "Projection",
    "Rademacher",
    "RademacherComplexity",
    "RandomMatrix",
    "RandomSequence",
    "RandomSigns",
    "RandomVariable",
    "RandomVector",
    "Rank",
    "Recursion",
    "RegressionFunction",
    "RegularisedERM",
    "Replaced",
    "Restriction",
    "Result",
    "Risk",
    "SameLaw",
    "Sample",
    "Set",
    "SetOf",
    "ShapeError",
    "Shatters",
    "Smooth",
    "SortError",
    "Space",
    "Status",
    "Stretch",
    "StronglyConvex",
    "Subset",
    "Subsets",
    "SumOver",
    "Sup",
    "Suppose",
    "SymlearnError",
    "TailBound",
    "TooLarge",
    "Uniform",
    "UniformlyStable",
    "UnknownTheorem",
    "Unreadable",
    "Unsupported",
    "VCDimensionAtMost",
    "Var",
    "VectorSequence",
    "Verdict",
    "WithHighProbability",
    "Witness",
    "assert_consistent",
    "assert_matches",
    "assert_proved",
    "assert_refuted",
    "catalogue",
    "chapter",
    "check",
    "closed_form",
    "define",
    "definition",
    "differentiate",
    "drop",
    "drop_each",
    "evaluate",
    "exercises",
    "fit",
    "induction_hypothesis",
    "latex",
    "measure_errors",
    "minimise",
    "parse",
    "save_certificate",
    "remark",
    "setting",
    "show",
    "simulate",
    "solve",
    "lemma",
    "theorem",
    "verify_certificate",
]
