{{ this }}
