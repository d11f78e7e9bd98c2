"""The requests of the page, which reach Python through its worker."""
