refused: 65:5: MSL has no pointers
refused: 87:2: MSL has no task or mesh stages
