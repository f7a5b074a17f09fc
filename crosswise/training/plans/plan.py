"""What the training loop asks of every kind of run."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from torch.nn import Module, Parameter

from crosswise.base.eras import ERAS
from crosswise.base.errors import CrosswiseError
from crosswise.corpus.corpus import Corpus, Work
from crosswise.model.cells import named_cells
from crosswise.model.config import Standard
from crosswise.model.folder import ModelFolder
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


def reopened(
    settings: Settings, material: Material, *, standards: Iterable[str], lexicons: Iterable[str] = ()
) -> Model:
    """The model of `--init` for another round, which may name only what it was trained with."""
    folder = ModelFolder(settings.init)
    cells = named_cells(folder.config)
    unknown = [f"{own.era}:{own.standard}" for own in material.gold if own.cell not in cells]
    unknown += {*standards} - {standard for _, standard in cells}
    unknown += [name for name in lexicons if name not in folder.config.lexicons]
    if unknown:
        raise CrosswiseError(f"{settings.init}: was not trained with {unknown[0]}; refine it on its own data")
    model = folder.load()
    model.parts = folder.parts()
    return model


def standards_of(corpora: Sequence[Corpus]) -> list[Standard]:
    cells = {corpus.cell for corpus in corpora}
    names = dict.fromkeys(str(corpus.standard) for corpus in corpora)
    return [Standard(name, [era for era in ERAS if (era, name) in cells]) for name in names]
