"""A stored run, as `normsim.load` returns it."""

from normsim.report.results import Results


class Run(Results):
    """The episodes that the folder's latest spec plans, and those of people.

    Each table is a DataFrame that is read on first use. A setting's own tables are attributes
    too, and `tables` lists them all.

    Args:
        folder: The run's folder.
    """

    def _repr_html_(self) -> str:
        """What Jupyter shows: the findings, the means and the figures."""
        # Imported here, so that loading a run does not load matplotlib.
        from normsim.report.page.contents import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {self.ok} ok, {self.failed} failed, {self.missing} missing>"
