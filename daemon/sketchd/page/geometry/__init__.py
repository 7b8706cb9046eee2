"""The clean outline of a shape whose label is known.

Every fit works on ink that has been centred and given a diagonal of 1, so all lengths in this package are
shares of the diagonal. A point is the complex number x + iy, and a direction is one of length 1.
"""
