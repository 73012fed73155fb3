export const isWeb = (url: URL | null): boolean => url?.protocol === 'https:' || url?.protocol === 'http:';
