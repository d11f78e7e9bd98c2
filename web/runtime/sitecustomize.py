"""Start-up makes little garbage, so looking for it only takes time. The bridge turns collection back on."""

import gc

gc.disable()
