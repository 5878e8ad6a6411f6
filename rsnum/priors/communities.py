"""Equal communities at an isotropic strength, where each dimension acts as a rank-one prior."""

from rsnum.priors.standard import Standard


class Communities(Standard):
    """The overlap, the mmse and the information of this form are those of one dimension."""

    continuous_weight = 0.0
    tolerance, piece_width = 1e-12, 3.2

    def __init__(self, count: int, variance: float) -> None:
        super().__init__()
        self.count, self.variance, self.lambda_unit = count, variance, variance**-2
        self.skewness_squared = count - 2.0  # Σ (E XᵢXⱼXₗ)² over the dimension
