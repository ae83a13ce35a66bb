"""Building, joining, scattering and sorting."""
import numpy as np

from cases import check

check("clone", lambda d: [d.array()], np.copy)
