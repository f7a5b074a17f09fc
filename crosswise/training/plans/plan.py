"""What the training loop asks of every kind of run."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from torch.nn import Module, Parameter

from crosswise.base.eras import ERAS
from crosswise.corpus.corpus import Corpus, Work
from crosswise.model.config import Standard
from crosswise.model.model import Model
from crosswise.network.network import Network
from crosswise.training.examples import by_count
from crosswise.training.material import Material
from crosswise.training.settings import Settings
from crosswise.training.sources import Source, gold_sources, taught_sources


class Plan(ABC):
    """Making one checks its settings, so that a mistake is reported before any text is labelled."""

    rarity = staticmethod(by_count)

    def __init__(self, settings: Settings, material: Material) -> None:
        self.settings, self.material = settings, material
        self.remarks: list[str] = []  # what the run ends by telling the user

    @abstractmethod
    def start(self) -> Model:
        """The model before training."""

    def sources(self, model: Model) -> list[Source]:
        config, material, settings = model.config, self.material, self.settings
        return gold_sources(config, material.gold, settings) + taught_sources(
            config, material.taught, settings
        )

    def trained(self, model: Model, network: Network) -> Sequence[Module | Parameter]:
        """The parts of the network that may change."""
        return [network]

    def era_text(self, model: Model) -> list[Work]:
        """What the discriminator learns from, if it learns."""
        return []

    def finish(self, model: Model, network: Network) -> None:
        """Put what was learnt into the model."""
        model.weights = network.export()


def standards_of(corpora: Sequence[Corpus]) -> list[Standard]:
    cells = {corpus.cell for corpus in corpora}
    names = dict.fromkeys(str(corpus.standard) for corpus in corpora)
    return [Standard(name, [era for era in ERAS if (era, name) in cells]) for name in names]
