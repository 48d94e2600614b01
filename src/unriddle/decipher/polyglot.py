"""Sharing one text's search among the languages. A text that reads well in the first never meets the others."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from unriddle import tuning
from unriddle.caching import cached_property
from unriddle.decipher.families import Need
from unriddle.decipher.families.family import FamilySearch
from unriddle.decipher.families.substitution.key_change import KeyChangeSearch
from unriddle.decipher.families.substitution.one_key import OneKeySearch
from unriddle.decipher.families.substitution.plausibility import surprise
from unriddle.decipher.hypothesis import Hypothesis
from unriddle.decipher.sample import worded
from unriddle.decipher.scheduler import AT_ONCE, Standing, schedule
from unriddle.decipher.searching import Agenda
from unriddle.layouts.layout import Unfit
from unriddle.lm.languages import Languages
from unriddle.lm.pack import ENGLISH, Pack

JUDGED = 240  # symbols of a reading that are put before each language
SCOUTING_RUNS = 2  # that each search of another language gets on a short text, while nothing speaks for it
COUNTED, FAMILIAR_COUNTS = 2000, 8.0  # characters, and the surprise up to which their counts are a language's own

Standings = Sequence[Standing[FamilySearch]]


class Polyglot:
    """Each other language scouts for a single key. It gets the other families once something speaks for it."""

    def __init__(self, home: Agenda, languages: Languages) -> None:
        self.home, self.languages = home, languages
        self._agendas: dict[Pack, Agenda | None] = {home.pack: home}
        self._losses: dict[Hypothesis, dict[Pack, float]] = {}
        self._by_rule: dict[Pack, Sequence[FamilySearch]] = {}

    def agenda(self, pack: Pack) -> Agenda | None:
        if pack not in self._agendas:
            self._agendas[pack] = None
            with suppress(Unfit):
                self._agendas[pack] = self.home.in_language(pack, self.languages.cost(pack))
        return self._agendas[pack]

    @cached_property
    def _rivals(self) -> list[Pack]:
        return self.languages.rivals(self.home.root.text[:COUNTED])

    def _losses_of(self, reading: Hypothesis) -> dict[Pack, float]:
        """How much more its text costs in each language than in its own. A nearly right key shows the language."""
        if reading not in self._losses:
            cipher, own = reading.sample.cipher, reading.sample.pack
            text, costs = own.alphabet.spell(reading.plain[: JUDGED // (1 if cipher.spaced else 2)]), {}
            for pack in dict.fromkeys([own, self.home.pack, *self._rivals]):
                words = worded(cipher, pack.alphabet.ids(pack.alphabet.reduce(text)), pack)
                costs[pack] = pack.scorer.cost(words) + self.languages.cost(pack)
            self._losses[reading] = {pack: cost - costs[own] for pack, cost in costs.items()}
        return self._losses[reading]

    @cached_property
    def _by_counts(self) -> Pack | None:
        """The language whose letters the text has as they stand, as it does if they have only been moved."""

        def surprise_in(pack: Pack) -> float:
            counts = Counter(pack.alphabet.reduce(self.home.layers[0][0].layer.text[:COUNTED]))
            own = [counts[letter] for letter in pack.alphabet.letters]
            return surprise(own, pack.letter_costs) + self.languages.cost(pack) / 2

        best = min([self.home.pack, *self._rivals], key=surprise_in)
        return best if surprise_in(best) < FAMILIAR_COUNTS else None

    @cached_property
    def _shown(self) -> list[Pack]:
        """The languages that the text shows as it stands: by its counts, its words' letters, or a further letter."""
        from unriddle.unshuffling.language import evident_language

        larger = [pack for pack in self._rivals if pack.alphabet.size > self.home.pack.alphabet.size]
        found = [self._by_counts, evident_language(self.home.layers[0][0].layer.text, self.languages), *larger]
        return [pack for pack in found if pack and pack is not self.home.pack]

    def _spoken_for(self, standings: Standings) -> dict[Pack, Need]:
        """The languages in which some search's best reads better than in its own, and how late that family comes."""
        needs: dict[Pack, Need] = {}
        for search, reading, _ in standings:
            if reading is standings[0].best or reading.margin > -tuning.HOPELESS_SHORTFALL:
                losses, agenda = self._losses_of(reading), self.agenda(reading.sample.pack)
                if losses[pack := min(losses, key=losses.__getitem__)] < 0 and agenda:
                    needs[pack] = max(needs.get(pack, Need.ALWAYS), agenda.need_met_by(search) or Need.ALWAYS)
        return needs

    def _scouts(self, agenda: Agenda) -> list[FamilySearch]:
        asked = agenda.request.options.breakpoint
        return [each for each in agenda.made_for(Need.ALWAYS) if asked or not isinstance(each, KeyChangeSearch)]

    def _rule_keys(self, agenda: Agenda) -> Sequence[FamilySearch]:
        from unriddle.decipher.families.rule_keys import RuleKeys

        if agenda.pack not in self._by_rule:
            self._by_rule[agenda.pack] = RuleKeys().searches(agenda.layers[0][:1], agenda.request)
        return self._by_rule[agenda.pack]

    def _waiting(self, standings: Standings) -> dict[Pack, float]:
        """By how much each other language waits: it goes by the first language's best reading of the text as it is."""
        direct = (
            each for _, each, _ in standings if each.sample.pack is self.home.pack and not each.sample.layer.key_cost
        )
        losses = self._losses_of(next(direct, standings[0].best))
        return {pack: losses[pack] - min(map(losses.__getitem__, self._rivals)) for pack in self._rivals}

    def _first_look(self, standings: Standings) -> list[FamilySearch]:
        """If the counts are those of one key, each language tries the principal layout before any other family."""
        ran = {each.search: each for each in standings}
        if not (principal := self.home.principal) or principal not in ran:
            return []
        sample = ran[principal].best.sample
        if sample.cipher.homophonic or self._by_counts is self.home.pack or not sample.is_uneven:
            return []
        waiting = self._waiting(standings)
        agendas = filter(None, map(self.agenda, sorted(waiting, key=waiting.__getitem__)))
        searches = (each for agenda in agendas for each in agenda.made_for(Need.ALWAYS) if each not in ran)
        alike = (
            each for each in searches if isinstance(each, OneKeySearch) and each.nbest.sample.layout is sample.layout
        )
        return list(islice(alike, 1))

    def _abroad(self, standings: Standings) -> dict[FamilySearch, float]:
        """For a text that nothing has read well. In a few words any key reads, so only rule keys can tell."""
        leader, runs = standings[0].best, {search: runs for search, _, runs in standings}
        searches: dict[FamilySearch, float] = {}
        most = SCOUTING_RUNS if leader.sample.fresh < JUDGED or leader.sample.cipher.homophonic else 1
        for pack, delay in self._waiting(standings).items():
            if agenda := self.agenda(pack):
                own = self._scouts(agenda) if leader.is_hard or leader.margin < 0 else self._rule_keys(agenda)
                searches |= {search: delay for search in own if runs.get(search, 0) < most}
        return searches

    def _other_alphabets(self, pack: Pack, standings: Standings) -> dict[FamilySearch, float]:
        """A language's other alphabet may read a letter that this one cannot."""
        others = (each for each in (self.home.pack, *self.languages.others) if each.language == pack.language)
        principals = {agenda.principal for agenda in map(self.agenda, others) if agenda and agenda.pack is not pack}
        return {each: AT_ONCE for each in principals - {search for search, _, _ in standings} if each}

    def in_play(self, standings: Standings) -> dict[FamilySearch, float]:
        if not standings or self.home.has_precedence(standings):
            return self.home.in_play(standings)
        leader, pack = standings[0].best, standings[0].best.sample.pack
        fluent = not leader.is_hard and (leader.reads or leader.key.cost < tuning.RULE_COST)
        if (fluent and pack is self.home.pack and pack.language == ENGLISH) or not self.languages.others:
            return self.home.in_play(standings)
        needs, ran = self._spoken_for(standings), {reading.sample.pack for _, reading, _ in standings}
        if leader.margin < 0 and needs.keys() <= ran and (first_look := self._first_look(standings)):
            return dict.fromkeys(first_look, AT_ONCE)
        needs |= {} if fluent else dict.fromkeys(self._shown, Need.UNREAD)
        searches = self._other_alphabets(pack, standings) if fluent else self._abroad(standings)
        for other, need in needs.items():
            if agenda := self.agenda(other):
                delay = -tuning.PATIENCE * (other not in ran)
                searches |= {search: min(delay, searches.get(search, 0)) for search in agenda.up_to(need)}
        own = self.agenda(pack) if leader.reads else self.home
        owns = own.in_play(standings) if own else {}
        return searches | {search: min(delay, searches.get(search, delay)) for search, delay in owns.items()}

    def run(self, work: float) -> list[FamilySearch]:
        """Nonsense is cheapest in the language with the weakest pack, so another language counts only if it reads."""
        home = self.home
        found = schedule(self.in_play, home.unknown_cost, work, home.request.deadline, home.principal)
        kept = [
            each
            for each in found
            if each.best.sample.pack is home.pack or each.best.margin > 0 or not each.best.is_hard
        ]
        return kept or found
