"""Draws proposals until one keeps the invariants of the original problems."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

from handcalc.core.model import Model
from handcalc.engine.real import UndefinedError
from handcalc.errors import InputError
from handcalc.generation.rng import PortableRandom
from handcalc.generation.variation.figures import Substitution
from handcalc.generation.variation.invariants import Invariants, Target
from handcalc.generation.variation.proposals import Proposer
from handcalc.generation.variation.scalars import NumberDrawer
from handcalc.generation.variation.spec import KeptNumbers

MAX_ATTEMPTS, PLAIN_ATTEMPTS = 300, 10
# Later attempts try smaller changes, for tight invariants, and larger ones, for numbers that run out.
AMPLITUDES = (0.2, 0.5, 1, 1, 1.5, 2, 3)
EFFECTS = (0.7, 1, 1, 1.4)
# To reverse a conclusion, the mildest change is tried first.
WEAKER_EFFECTS, STRONGER_EFFECTS = (0.7, 0.5, 0.3, 0.2, 0.1, 0.03), (1.5, 2, 2.5, 3, 4, 6, 10)
ATTEMPTS_PER_EFFECT = 6


class Variator:
    """Varies problems that share their numbers, as the parts of one question do."""

    def __init__(self, targets: Sequence[Target], kept: KeptNumbers) -> None:
        self._problems = [target.model.problem for target in targets]
        self._proposer = Proposer([target.model for target in targets], kept)
        self._invariants = [Invariants(target, kept) for target in targets]
        self._tried_fingerprints: set[Hashable] = set()
        self._conclusions = [item for invariants in self._invariants for item in invariants.conclusions]

    @property
    def has_test(self) -> bool:
        return bool(self._conclusions)

    def iter_substitutions(
        self, rng: PortableRandom, reverses_conclusion: bool = False
    ) -> Iterator[Substitution]:
        """Yield the acceptable ones among MAX_ATTEMPTS proposals. None is ever yielded twice."""
        for attempt in range(MAX_ATTEMPTS):
            drawer = NumberDrawer(rng)
            if reverses_conclusion:
                effects = WEAKER_EFFECTS if self._conclusions[0] else STRONGER_EFFECTS
                amplitude = 1 if attempt < MAX_ATTEMPTS // 3 else rng.choose_item(AMPLITUDES)
                effect = rng.choose_item(effects[: 1 + attempt // ATTEMPTS_PER_EFFECT])
                drawer = NumberDrawer(rng, amplitude, effect)
            elif attempt >= PLAIN_ATTEMPTS:
                effect = rng.choose_item(EFFECTS) if self.has_test else 1
                drawer = NumberDrawer(rng, rng.choose_item(AMPLITUDES), effect)
            try:
                substitution = self._proposer.draw_substitution(drawer)
                is_accepted = self._is_acceptable(substitution, reverses_conclusion)
            except (InputError, UndefinedError):
                continue
            if is_accepted:
                yield substitution

    def _is_acceptable(self, substitution: Substitution, reverses_conclusion: bool) -> bool:
        fingerprint = (reverses_conclusion, substitution.fingerprint)
        if fingerprint in self._tried_fingerprints:
            return False
        self._tried_fingerprints.add(fingerprint)
        problems = map(substitution.apply_to, self._problems)
        return self.are_invariants_kept((p.topic.build_model(p) for p in problems), reverses_conclusion)

    def are_invariants_kept(self, models: Iterable[Model], reverses_conclusion: bool) -> bool:
        """`models` correspond to the targets."""
        pairs = zip(self._invariants, models, strict=True)
        return all(invariants.are_kept_by(model, reverses_conclusion) for invariants, model in pairs)
