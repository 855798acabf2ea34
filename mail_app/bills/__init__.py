"""What follows from mail about money: paid bills, changed prices and regular bills."""
