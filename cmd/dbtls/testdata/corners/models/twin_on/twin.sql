on {{ this }}
