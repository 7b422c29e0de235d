"""How figures look, and what the maps show."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from notevec.config.base import Settings, Texts, listed

Projection = Literal["pca", "tsne", "umap", "isomap", "lle", "lda"]


class Style(Settings):
    formats: Annotated[list[Literal["png", "pdf", "svg"]], BeforeValidator(listed)] = ["png", "pdf", "svg"]
    width: Literal["single", "double"] | Annotated[float, Field(ge=50, le=1000)] = "double"  # or millimetres
    font_size: float = Field(7, ge=4, le=40)
    font: Literal["sans", "serif"] = "sans"
    palette: Literal["colour", "grey"] = "colour"
    dpi: int = Field(300, ge=50, le=1200)


class MapContent(Settings):
    words: int = Field(300, ge=10, le=5_000)  # the most frequent, where no terms are chosen
    terms: str | dict[str, Texts] | Texts = []  # a file or a mapping gives them categories
    groups: int = Field(8, ge=1, le=8)  # of k-means; there are eight colour-blind-safe colours
    neighbours_of: Texts = []
    neighbours: int = Field(10, ge=1, le=100)
    pairs: list[tuple[str, str]] = []
    zoom: Texts = Field([], max_length=3)


class Maps(MapContent):
    corpora: Texts = []  # by default, all
    projections: Annotated[list[Projection], BeforeValidator(listed)] = ["pca", "tsne", "umap"]


class Figures(Style):
    maps: Maps = Maps()

    @property
    def style(self) -> Style:
        """With SVG among the formats, since the report is made from it."""
        return Style.model_validate(self.model_dump(exclude={"maps"}) | {"formats": sorted({*self.formats, "svg"})})
