"""The model packs that are installed with the package."""
