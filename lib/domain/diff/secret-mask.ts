export const SECRET_MASK = "[masked secret]";
